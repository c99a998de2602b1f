#include "ui/membership/MembershipViews.h"

#include <QMenu>
#include "ui/base/Commands.h"
#include "ui/base/Sources.h"
#include "ui/base/Wording.h"

namespace henge {

namespace {

using Stage = MemberStatus::Stage;

struct StageLook {
    const char* word;
    Tone tone;
};

StageLook lookOf(Stage stage) {
    switch (stage) {
        case Stage::kJoining: return {"Joining", Tone::kBusy};
        case Stage::kMember: return {"Member", Tone::kGood};
        case Stage::kZooKeeperAway: return {"ZooKeeper away", Tone::kWarning};
        case Stage::kWithdrawn: return {"Withdrawn", Tone::kBad};
        case Stage::kLeaving: return {"Leaving", Tone::kBusy};
        default: return {"Observing", Tone::kMuted};
    }
}

QString summaryOf(const Sources& sources) {
    const MemberStatus& status = sources.membership();
    const QString cluster = sources.cluster() ? toQt(sources.cluster()->title()) : QString();
    const QString place = toQt(status.terms.server().str() + ", in the tier " + status.terms.tier.str() + ".");
    switch (status.stage) {
        case Stage::kJoining: return "This machine is joining the cluster as " + place;
        case Stage::kMember: return "This machine serves the cluster as " + place;
        case Stage::kZooKeeperAway:
            return "This machine has lost ZooKeeper, and announces itself again once that is back.";
        case Stage::kWithdrawn: return "This machine has withdrawn from " + cluster + ", and serves nothing to it.";
        case Stage::kLeaving: return "This machine is leaving " + cluster + ".";
        default: return "This machine only observes. It can join as a Historical, in a tier of its own.";
    }
}

QString detailOf(const Sources& sources) {
    const std::string& reason = sources.membership().reason;
    return reason.empty() ? summaryOf(sources) : summaryOf(sources) + ' ' + sentence(reason);
}

QPushButton* makeChip(const QString& text, QAction* action) {
    QPushButton* button = makeButton(text, {}, "chip");
    QObject::connect(button, &QPushButton::clicked, action, &QAction::trigger);
    return button;
}

/// Now, and whenever the membership or the source on show changes.
template <class Refresh>
void follow(Sources& sources, QObject* receiver, Refresh refresh) {
    QObject::connect(&sources, &Sources::membershipChanged, receiver, refresh);
    QObject::connect(&sources, &Sources::switched, receiver, refresh);
    refresh();
}

/// A node announces itself in ZooKeeper, which a connection through a URL does not reach.
bool canJoin(const Sources& sources) { return sources.member() && sources.member()->cluster().url.empty(); }

}  // namespace

void addMembershipEntries(QMenu& menu, const PageContext& context) {
    const auto& [sources, commands] = context;
    if (!canJoin(sources)) return;
    if (!sources.isJoined()) return menu.addAction(commands.joinCluster);
    if (sources.membership().stage == Stage::kWithdrawn) menu.addAction(commands.rejoinCluster);
    menu.addAction(commands.leaveCluster);
}

QPushButton* makeMembershipButton(const PageContext& context) {
    QPushButton* button = makeButton(QString(), "node", "quiet");
    button->setObjectName("membershipButton");
    auto* menu = new QMenu(button);
    QObject::connect(button, &QPushButton::clicked, menu, [context, button, menu] {
        if (!context.sources.isJoined()) return context.commands.joinCluster->trigger();
        menu->clear();
        menu->addActions(
            {context.sources.isEmbeddedShown() ? context.commands.showCluster : context.commands.showEmbedded,
             context.commands.showClusterRules});
        menu->addSeparator();
        addMembershipEntries(*menu, context);
        menu->popup(button->mapToGlobal(QPoint(0, -menu->sizeHint().height())));
    });
    follow(context.sources, button, [&sources = context.sources, button] {
        const StageLook look = lookOf(sources.membership().stage);
        button->setText(sources.isJoined() ? look.word : "Join…");
        button->setIcon(sources.isJoined() ? toneIcon(look.tone) : themedIcon("node"));
        button->setToolTip(plainToolTip(detailOf(sources)));
        button->setVisible(sources.isJoined() || (canJoin(sources) && !sources.isEmbeddedShown() && !sources.isPast()));
    });
    return button;
}

Banner* makeMembershipBanner(const PageContext& context) {
    auto* banner = new Banner("membershipBanner");
    QPushButton* retry = makeChip("Try again…", context.commands.rejoinCluster);
    banner->addTool(retry);
    banner->addTool(makeChip("Leave…", context.commands.leaveCluster));
    follow(context.sources, banner, [&sources = context.sources, banner, retry] {
        const Stage stage = sources.membership().stage;
        retry->setVisible(stage == Stage::kWithdrawn);
        if (stage == Stage::kObserving || stage == Stage::kMember || stage == Stage::kLeaving) return banner->hide();
        banner->showMessage(lookOf(stage).tone, detailOf(sources));
    });
    return banner;
}

MembershipCard::MembershipCard(const PageContext& context)
    : context_(context),
      join_(makeChip("Join…", context.commands.joinCluster)),
      showNode_(makeChip("Its node", context.commands.showEmbedded)),
      showRules_(makeChip("Rules", context.commands.showClusterRules)),
      leave_(makeChip("Leave…", context.commands.leaveCluster)) {
    setObjectName("card");
    QHBoxLayout* row = makeRow(10);
    row->setContentsMargins(14, 8, 10, 8);
    row->addWidget(icon_);
    row->addWidget(text_, 1);
    for (QWidget* button : {join_, showNode_, showRules_, leave_}) row->addWidget(button);
    setLayout(row);
    showNode_->setToolTip("Its own queue, with progress and failures, and its caches");
    showRules_->setToolTip("It gets the segments whose rules name its tier");
    follow(context.sources, this, [this] { refresh(); });
}

void MembershipCard::refresh() {
    const Sources& sources = context_.sources;
    const bool isJoined = sources.isJoined();
    icon_->setIcon(isJoined ? toneIcon(lookOf(sources.membership().stage).tone) : themedIcon("node"));
    text_->setText(summaryOf(sources));
    join_->setVisible(!isJoined);
    showNode_->setVisible(isJoined && !sources.isEmbeddedShown());
    showRules_->setVisible(isJoined);
    leave_->setVisible(isJoined);
    setVisible(!sources.isPast() && (isJoined || (canJoin(sources) && !sources.isEmbeddedShown())));
}

}  // namespace henge
