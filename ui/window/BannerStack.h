#pragma once

#include "ui/base/Page.h"
#include "ui/widgets/Banner.h"

class QProgressBar;

namespace henge {

/// The messages that belong to no one page: that the past is on show, a membership in trouble, stale data, failed
/// loads, and the sample data's progress.
class BannerStack final : public QWidget {
public:
    explicit BannerStack(const PageContext& context);
    void poll(const QString& pageName);

private:
    void pollPast(const QString& pageName);

    PageContext context_;
    Banner* past_ = new Banner("pastBanner");
    QPushButton* toEvents_;
    QPushButton* toPresent_;
    Banner* membership_;
    Banner* stale_ = new Banner("staleBanner");
    Banner* failedLoads_ = new Banner("failedLoadBanner");
    Banner* sample_ = new Banner("sampleBanner");
    Banner* fault_ = new Banner("faultBanner");
    QProgressBar* progress_;
};

}  // namespace henge
