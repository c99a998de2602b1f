#pragma once

#include <QAction>

#include "ui/base/Page.h"
#include "ui/caches/PageCacheView.h"
#include "ui/charts/Chart.h"
#include "ui/widgets/Card.h"
#include "ui/widgets/ListTable.h"

namespace henge {

class AuditView;
class BudgetView;

class CachesPage final : public Page {
public:
    explicit CachesPage(const PageContext& context);

    void catchUp() override { pageCache_->hurry(); }

    /// A server against its limit, or a datasource against all that is held.
    struct UseLine {
        Name name;
        std::optional<Holding> held;
        int64_t wholeBytes = 0;
    };

private:
    void refresh(const std::shared_ptr<const ClusterSnapshot>& snapshot) override;
    void forgetSource() override;
    void showTab(QPushButton* tab);
    void refreshDisk(const ClusterSnapshot& snapshot, const Interval& span);
    void refreshMemory(const Interval& span);
    void askForLimit();

    /// The embedded node's page cache, or a cluster's servers.
    QPushButton* mainTab_ = makeButton("Page cache", {}, "quiet");
    QPushButton* historyTab_ = makeButton("Sizes and hits", {}, "quiet");
    QPushButton* auditTab_ = makeButton("Audit", {}, "quiet");
    QAction* showAudit_ = new QAction("Audit a cache on this machine", this);
    QPushButton* limit_ = makeButton("Change the limit…");
    ElidedLabel* folder_ = new ElidedLabel("muted", Qt::ElideMiddle);
    Figure* disk_ = new Figure("On disk");
    Figure* free_ = new Figure("Free");
    Figure* inRam_ = new Figure("In RAM");
    Figure* mapped_ = new Figure("Mapped");
    Figure* hot_ = new Figure("Hot columns");
    Figure* hitRate_ = new Figure("Hit rate");
    Chart* sizeChart_ = new Chart;
    Chart* hitChart_ = new Chart;
    Card* hitCard_ = new Card("Hot-column hits", hitChart_);
    ListTable<UseLine>* byServer_;
    ListTable<UseLine>* byDataSource_;
    PageCacheView* pageCache_;
    BudgetView* budget_;
    AuditView* audit_;
    QWidget* figures_;
    QWidget* history_;
};

}  // namespace henge
