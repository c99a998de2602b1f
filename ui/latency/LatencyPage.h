#pragma once

#include "core/operations/QueryLog.h"
#include "ui/base/Page.h"
#include "ui/charts/Chart.h"
#include "ui/widgets/Card.h"
#include "ui/widgets/ListTable.h"

namespace henge {

class LatencyPage final : public Page {
public:
    explicit LatencyPage(const PageContext& context);

private:
    void refresh(const std::shared_ptr<const ClusterSnapshot>& snapshot) override;
    void forgetSource() override;
    void showRecords(std::vector<QueryRecord> records);
    void reopenSelected();

    Switch* pause_ = new Switch("Pause");
    QPushButton* reopen_ = makeButton("Open in Query", "query", "quiet");
    Figure* count_ = new Figure("Test queries");
    Figure* p50_ = new Figure("p50");
    Figure* p95_ = new Figure("p95");
    Figure* p99_ = new Figure("p99");
    Chart* chart_ = new Chart;
    ListTable<QueryRecord>* table_;
    Card* listCard_;
    uint64_t shownSerial_ = 0;
};

}  // namespace henge
