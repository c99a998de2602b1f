#pragma once

#include "ui/base/Page.h"
#include "ui/widgets/Banner.h"

class QProgressBar;

namespace henge {

/// The messages that belong to no one page: a membership in trouble, stale data, failed loads, and the sample data's
/// progress.
class BannerStack final : public QWidget {
public:
    explicit BannerStack(const PageContext& context);
    void poll(const QString& pageName);

private:
    PageContext context_;
    Banner* membership_;
    Banner* stale_ = new Banner("staleBanner");
    Banner* failedLoads_ = new Banner("failedLoadBanner");
    Banner* sample_ = new Banner("sampleBanner");
    Banner* fault_ = new Banner("faultBanner");
    QProgressBar* progress_;
};

}  // namespace henge
