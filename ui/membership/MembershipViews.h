#pragma once

#include <QFrame>
#include "ui/base/Page.h"
#include "ui/widgets/Banner.h"

class QMenu;

namespace henge {

// Whether this machine serves the cluster, wherever that shows. Each follows the sources by itself.

/// Join; or, once joined, the ways to the node, to the rules, and out.
void addMembershipEntries(QMenu& menu, const PageContext& context);

/// For the status line: the state in a word, whichever source is on show.
QPushButton* makeMembershipButton(const PageContext& context);

/// Shows only while a joined node does not serve, and says why.
Banner* makeMembershipBanner(const PageContext& context);

/// For the list of servers.
class MembershipCard final : public QFrame {
public:
    explicit MembershipCard(const PageContext& context);

private:
    void refresh();

    PageContext context_;
    IconView* icon_ = new IconView(18);
    QLabel* text_ = makeParagraph();
    QPushButton* join_;
    QPushButton* showNode_;
    QPushButton* showRules_;
    QPushButton* leave_;
};

}  // namespace henge
