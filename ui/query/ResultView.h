#pragma once

#include <QWidget>

#include "core/operations/Connection.h"
#include "core/operations/ResultTable.h"
#include "ui/base/Job.h"

class QComboBox;
class QLabel;
class QStackedLayout;

namespace henge {

class Card;
class Chart;
class DataTable;
class EmptyState;
class JsonEditor;
struct Notice;

/// An answer, made ready to show.
struct ShownAnswer {
    std::shared_ptr<const ResultTable> table;
    std::vector<size_t> measures;
    bool isRawRows = false;
    /// Indented, and cut if it is long.
    QString rawText;
    double millis = 0;
    std::optional<QueryReads> reads;
};

/// Runs a query and prepares its answer. Blocks.
Result<ShownAnswer> fetchAnswer(Connection& connection, const std::string& text, const QueryTarget& target,
                                const std::stop_token& stop);

/// A chart above the same answer as a table or as JSON.
class ResultView final : public QWidget {
public:
    ResultView();

    void showAnswer(ShownAnswer answer);
    void showNotice(const Notice& notice);
    bool hasAnswer() const { return answer_.table != nullptr; }

private:
    void refreshChart();
    void refreshRaw();

    QStackedLayout* stack_;
    EmptyState* emptyState_;
    Chart* chart_;
    Card* chartCard_;
    QComboBox* measure_;
    DataTable* table_;
    JsonEditor* raw_;
    Card* rowsCard_;
    QLabel* reads_;
    ShownAnswer answer_;
    Job chartJob_;
};

}  // namespace henge
