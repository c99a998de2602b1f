#pragma once

#include "ui/base/Page.h"
#include "ui/charts/Chart.h"
#include "ui/queues/QueueTables.h"
#include "ui/widgets/Banner.h"
#include "ui/widgets/Card.h"

namespace henge {

class Connection;

class QueuesPage final : public Page {
public:
    explicit QueuesPage(const PageContext& context);

private:
    struct Glance {
        QueueReport report;
        bool wantsEvidence = false;
    };

    void refresh(const std::shared_ptr<const ClusterSnapshot>& snapshot) override;
    void forgetSource() override;
    /// Uses only the answers that the connection remembers, so that a server which hangs does not hold it up.
    static Glance glanceAt(Connection& connection, const ClusterSnapshot& snapshot);
    void startReport(const std::shared_ptr<const ClusterSnapshot>& snapshot);
    void showReport(QueueReport report);
    void refreshChart(const ClusterSnapshot& snapshot, const std::vector<Activity>& finished);
    void refreshReason();

    QPushButton* retry_ = makeButton("Retry failed", "retry");
    QPushButton* clear_ = makeButton("Clear failed", "close");
    QPushButton* explain_ = makeButton("Explain why", "explain", "chip");
    Chart* chart_ = new Chart;
    Banner* reason_ = new Banner("failureReason");
    ListTable<ServerQueue>* servers_ = makeServerQueueTable();
    Card* serversCard_ = new Card("By server", servers_);
    ListTable<PlacedEntry>* queue_ = makeQueueTable();
    Card* queueCard_ = new Card("In the queues", queue_);
    ListTable<Activity>* finished_;
    std::optional<QueueEntry> firstFailure_;
    std::optional<SegmentId> segmentOfReason_;

    Job reportJob_;
    Job evidenceJob_;
};

}  // namespace henge
