#pragma once

#include "ui/base/Page.h"
#include "ui/charts/Chart.h"
#include "ui/widgets/Banner.h"
#include "ui/widgets/Card.h"
#include "ui/widgets/ListTable.h"

namespace henge {

class QueuesPage final : public Page {
public:
    explicit QueuesPage(const PageContext& context);

private:
    void refresh(const std::shared_ptr<const ClusterSnapshot>& snapshot) override;
    void refreshChart(const ClusterSnapshot& snapshot, const std::vector<Activity>& finished);
    void refreshReason();

    QPushButton* retry_ = makeButton("Retry failed", "retry");
    QPushButton* clear_ = makeButton("Clear failed", "close");
    Chart* chart_ = new Chart;
    Banner* reason_ = new Banner("failureReason");
    ListTable<QueueEntry>* queue_;
    Card* queueCard_;
    ListTable<Activity>* finished_;
    std::optional<QueueEntry> firstFailure_;
};

}  // namespace henge
