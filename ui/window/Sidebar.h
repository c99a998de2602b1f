#pragma once

#include <QFrame>

#include "core/client/ClusterAddress.h"
#include "ui/base/Job.h"
#include "ui/base/Page.h"

class QButtonGroup;
class QMenu;
class QPushButton;

namespace henge {

/// The source switcher, the pages and the theme switch.
class Sidebar final : public QFrame {
public:
    Sidebar(const PageContext& context, const std::vector<Page*>& pages);

    void markPage(int index);

private:
    void refreshSource();
    void fillMenu(QMenu& menu);

    PageContext context_;
    std::vector<ClusterAddress> profiles_;
    Job profileJob_;
    QPushButton* source_;
    QButtonGroup* pageButtons_;
};

}  // namespace henge
