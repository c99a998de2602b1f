#pragma once

#include <QStatusBar>

#include "ui/base/Page.h"
#include "ui/widgets/Controls.h"

namespace henge {

/// The connection, the age of its data, and what goes on out of sight.
class StatusLine final : public QStatusBar {
public:
    /// `permission` says whether changes are allowed.
    StatusLine(const PageContext& context, QWidget* permission);
    void poll();

private:
    /// Shows the profile of the cluster on show, if it has one.
    void refreshProfile();

    PageContext context_;
    QPushButton* profile_ = makeButton(QString(), {}, "quiet");
    IconView* icon_ = new IconView(14);
    ElidedLabel* connection_ = new ElidedLabel("muted");
    QPushButton* paused_ = makeButton("Coordination is paused", {}, "link");
    QLabel* work_ = makeLabel({}, "muted");
    QPushButton* stopRepeat_ = makeButton("Stop", {}, "link");
    QPushButton* zone_ = makeButton(QString(), {}, "quiet");
    std::optional<Tone> tone_;
};

/// Of the parts that were read once and cannot be read now, the one that has been so longest. Null if there is none.
const Freshness* stalestPart(const ClusterSnapshot& snapshot);

}  // namespace henge
