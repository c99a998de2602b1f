#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/Json.h"
#include "core/base/Result.h"

namespace henge {

/// A query's answer as rows. Every row has a cell for each column.
struct ResultTable {
    std::vector<std::string> columns;
    std::vector<std::vector<Json>> rows;
    /// The column that holds the time as Millis integers, if any. A grand total has null there.
    std::optional<size_t> timeColumn;
};

/// Columns are in the query's order: time, dimensions, aggregators, post-aggregators. A topN or groupBy over all time
/// has no time column. An answer of another shape gives a row for each element and a column for each member.
/// SQL must have been asked in `SqlFormat::kForTable`.
Result<ResultTable> tabulate(const std::string& queryText, std::string_view answerJson);

}  // namespace henge
