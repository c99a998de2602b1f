#pragma once

#include "core/operations/QueryLog.h"
#include "ui/charts/Chart.h"
#include "ui/widgets/Card.h"
#include "ui/widgets/ListTable.h"

namespace henge {

class Commands;

/// The queries that Henge sent itself, as timed from here.
class ProbeView final : public QWidget {
public:
    explicit ProbeView(Commands& commands);

    /// There is at least one record.
    void showRecords(std::vector<QueryRecord> records, bool isEmbedded);
    QWidget* mainWidget() const { return table_; }

private:
    QPushButton* reopen_ = makeButton("Open in Query", "query", "quiet");
    Figure* count_ = new Figure("Probes");
    Figure* p50_ = new Figure("p50");
    Figure* p95_ = new Figure("p95");
    Figure* p99_ = new Figure("p99");
    Chart* chart_ = new Chart;
    ListTable<QueryRecord>* table_;
    Card* listCard_;
};

}  // namespace henge
