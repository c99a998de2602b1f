#pragma once

#include "ui/base/Page.h"
#include "ui/latency/LatencyHub.h"
#include "ui/widgets/Banner.h"

namespace henge {

class ProbeView;
class TrafficView;

/// The times of the cluster's own queries, from its sources, or else those of the user's test queries.
class LatencyPage final : public Page {
    Q_OBJECT

public:
    explicit LatencyPage(const PageContext& context);

    /// Until this is called, no source is remembered, and none starts by itself.
    void keepSourcesIn(const Path& file);
    /// For the source on show.
    void addForThisRun(const std::vector<LatencySource>& added);

    void catchUp() override;

private:
    void refresh(const std::shared_ptr<const ClusterSnapshot>& snapshot) override;
    void forgetSource() override;
    const std::shared_ptr<LatencyHub>& hub();
    void openSources(LatencyFeed feed);
    void showTools(bool isProbes);
    void showProblems();
    void showProbes();
    void showTraffic(const ClusterSnapshot& snapshot);
    void requestReport(bool waitsForSources);
    void renewReport();

    Path sourceFile_;
    /// Both go on collecting, whichever is on show.
    std::shared_ptr<LatencyHub> embeddedHub_;
    std::shared_ptr<LatencyHub> clusterHub_;
    std::shared_ptr<LatencyHub> recordingHub_;
    std::vector<QAction*> adders_;
    QAction* showSources_;

    QComboBox* view_ = makePicker("Whose queries", 12);
    QComboBox* feed_ = makePicker("Counted from", 13);
    QComboBox* range_ = makePicker("Time range", 13);
    Switch* repeat_;
    Switch* pause_ = new Switch("Pause");
    Banner* banner_ = new Banner("latencyBanner");
    QStackedLayout* views_;
    EmptyState* nothing_ = new EmptyState;
    ProbeView* probes_;
    TrafficView* traffic_;
    QWidget* trafficArea_;

    uint64_t shownSerial_ = 0;
    std::shared_ptr<const LatencyReport> report_;
    std::optional<uint64_t> reportedRevision_;
    Stopwatch sinceReport_;
    double reportMillis_ = 0;
    Job reportJob_;
};

}  // namespace henge
