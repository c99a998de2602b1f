#pragma once

#include "core/model/ClusterSnapshot.h"
#include "ui/charts/Chart.h"
#include "ui/latency/LatencyTables.h"
#include "ui/widgets/Card.h"

namespace henge {

class Commands;

/// The cluster's own queries: three charts on one time axis, the figures of each server or datasource, and the slowest.
class TrafficView final : public QWidget {
public:
    explicit TrafficView(Commands& commands);

    void showReport(std::shared_ptr<const LatencyReport> report);
    void showLoads(const ClusterSnapshot& snapshot);
    QWidget* mainWidget() const { return slowest_; }

private:
    const std::vector<LatencyLine>& groupedLines() const;
    void showLines();
    void showCharts();
    void openSelected();
    void copySelected();

    Commands& commands_;
    std::shared_ptr<const LatencyReport> report_ = std::make_shared<LatencyReport>();
    Chart* times_ = new Chart;
    Chart* hitRates_ = new Chart;
    Chart* loads_ = new Chart;
    ListTable<LatencyRow>* lines_ = makeLatencyTable();
    ListTable<ReportedQuery>* slowest_ = makeSlowQueryTable();
    Card* timesCard_ = new Card("Query time", times_);
    Card* hitRatesCard_ = new Card("Cache hit rate", hitRates_);
    Card* loadsCard_ = new Card("Segment loads", loads_);
    Card* linesCard_ = new Card("Percentiles", lines_);
    Card* slowestCard_ = new Card("Slowest", slowest_);
    QComboBox* plotted_ = makePicker("What to plot", 12);
    QComboBox* grouping_ = makePicker("Grouping", 12);
    QPushButton* open_ = makeButton("Open in Query", "query", "quiet");
    QPushButton* copy_ = makeButton("Copy SQL", "copy", "quiet");
};

}  // namespace henge
