#pragma once

#include <QString>
#include "core/operations/Connection.h"
#include "core/operations/ResultTable.h"
#include "ui/query/TimingTable.h"

namespace henge {

/// An answer, made ready to show.
struct ShownAnswer {
    std::shared_ptr<const ResultTable> table;
    std::vector<size_t> measures;
    bool isRawRows = false;
    /// Whole, as the server sent it.
    std::shared_ptr<const std::string> json;
    /// Indented, and cut if it is long.
    QString rawText;
    double millis = 0;
    std::optional<QueryReads> reads;
    /// Empty unless the embedded node answered.
    std::vector<TimingLine> timing;
};

/// Runs a query and prepares its answer. Blocks.
Result<ShownAnswer> fetchAnswer(Connection& connection, const std::string& text, const QueryTarget& target,
                                const std::stop_token& stop);

}  // namespace henge
