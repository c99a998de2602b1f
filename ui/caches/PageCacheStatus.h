#pragma once

#include <QTimer>
#include "core/operations/PageCacheUse.h"
#include "ui/base/Job.h"
#include "ui/base/Page.h"
#include "ui/widgets/Controls.h"

namespace henge {

/// Warms and evicts for any page, and tells in the status line how that goes.
class PageCacheStatus final : public QWidget {
public:
    explicit PageCacheStatus(const PageContext& context);
    ~PageCacheStatus() override { stopWork_.request_stop(); }

private:
    void begin(PageCacheChange change, const std::vector<SegmentId>& ids);
    void showOutcome(const Result<PageCacheOutcome>& outcome);

    PageContext context_;
    ElidedLabel* text_ = new ElidedLabel("strong");
    QPushButton* stop_ = makeButton("Stop", {}, "link");
    Job job_;
    /// Apart from the job's own, which would throw the outcome away.
    std::stop_source stopWork_;
    QTimer progressClock_;
    QTimer fadeClock_;
};

}  // namespace henge
