#include "ui/window/StatusLine.h"

#include "core/base/Units.h"
#include "ui/base/Commands.h"
#include "ui/base/ShownZone.h"
#include "ui/base/Sources.h"
#include "ui/base/Wording.h"
#include "ui/caches/PageCacheStatus.h"
#include "ui/connect/AddressForm.h"
#include "ui/membership/MembershipViews.h"
#include "ui/models/ClusterCells.h"

namespace henge {

namespace {

std::pair<Tone, QString> stateOf(const Sources& sources, const ClusterSnapshot& snapshot) {
    if (sources.isPast()) return {Tone::kWarning, "As it was at " + clockText(sources.clock()) + ' ' + shownZoneName()};
    if (!sources.connection())
        return sources.openingProblem().empty() ? std::pair{Tone::kBusy, "Opening…"}
                                                : std::pair{Tone::kBad, "Could not be opened"};
    if (snapshot.serverList.state == Freshness::State::kLoading) return {Tone::kBusy, "Connecting…"};
    if (!snapshot.serverList.hasData()) return {Tone::kWarning, "Not connected; trying again"};
    if (const Freshness* stale = stalestPart(snapshot))
        return {Tone::kWarning, "Some data is " + toQt(formatAge(now() - stale->asOf)) + " old"};
    if (!snapshot.isSettled()) return {Tone::kBusy, "Reading…"};
    const bool isWhole = snapshot.usedSegments.hasData() && snapshot.loadQueues.hasData() && snapshot.knowsAllCopies();
    return isWhole ? std::pair{Tone::kGood, "Live"} : std::pair{Tone::kWarning, "Live, with parts unknown"};
}

/// The one on show, or null. It lives as long as it is on show.
const ClusterConnection* clusterOf(const Sources& sources) {
    return dynamic_cast<const ClusterConnection*>(sources.connection().get());
}

QString placeOf(const Sources& sources) {
    const ClusterConnection* cluster = clusterOf(sources);
    if (!cluster) return sources.title();
    return (cluster->address().url.empty() ? "ZooKeeper " : "") + toQt(cluster->name());
}

}  // namespace

const Freshness* stalestPart(const ClusterSnapshot& snapshot) {
    const Freshness* stalest = nullptr;
    const auto consider = [&](const Freshness& part) {
        if (part.state == Freshness::State::kStale && (!stalest || part.asOf < stalest->asOf)) stalest = &part;
    };
    for (const Freshness* part : {&snapshot.serverList, &snapshot.usedSegments, &snapshot.loadQueues}) consider(*part);
    for (const ServerState& server : snapshot.servers) consider(server.inventory);
    return stalest;
}

StatusLine::StatusLine(const PageContext& context, QWidget* permission) : context_(context) {
    setSizeGripEnabled(false);
    QHBoxLayout* row = makeRow(6);
    row->setContentsMargins(kGap, 0, kGap, 1);
    row->addStrut(22);
    row->addWidget(profile_);
    row->addWidget(icon_);
    row->addWidget(connection_, 1);
    row->addWidget(new PageCacheStatus(context));
    row->addWidget(paused_);
    row->addWidget(work_);
    row->addWidget(stopRepeat_);
    row->addSpacing(kGap);
    row->addWidget(zone_);
    row->addWidget(makeMembershipButton(context));
    row->addWidget(permission);
    addPermanentWidget(wrapLayout(row), 1);
    paused_->setIcon(themedIcon("pause", ColorRole::kWarning));
    zone_->setAccessibleName("Time zone");
    zone_->setToolTip(
        "The zone of logs, events and charts over time. Click to switch between UTC and local time.\nThe times of "
        "segments, rules and query results are always in UTC.");
    connect(zone_, &QPushButton::clicked, context.commands.showLocalTime, &QAction::toggle);
    profile_->setToolTip("This cluster's profile. Click for another.");
    connect(profile_, &QPushButton::clicked, context.commands.connectToCluster, &QAction::trigger);
    connect(&context.sources, &Sources::switched, this, &StatusLine::refreshProfile);
    refreshProfile();
    connect(paused_, &QPushButton::clicked, this, [this] { emit context_.commands.pageWanted("servers"); });
    connect(stopRepeat_, &QPushButton::clicked, this, [this] { context_.commands.repeatQuery->setChecked(false); });
}

void StatusLine::refreshProfile() {
    const ClusterConnection* cluster = clusterOf(context_.sources);
    const ClusterAddress address = cluster ? cluster->address() : ClusterAddress();
    profile_->setVisible(!address.profileName.empty());
    profile_->setText(plainCaption(toQt(address.profileName)));
    profile_->setIcon(profileIcon(address.profileColor));
}

void StatusLine::poll() {
    const Sources& sources = context_.sources;
    const auto snapshot = sources.snapshot();
    const auto [tone, state] = stateOf(sources, *snapshot);
    if (std::exchange(tone_, tone) != tone) icon_->setIcon(toneIcon(tone));
    connection_->setText((sources.isPast() ? sources.title() : placeOf(sources)) + "  ·  " + state);
    paused_->setVisible(sources.coordination() && sources.coordination()->isPaused);
    zone_->setText(showsLocalTime() ? "Local time, " + shownMoment(sources.clock()).section(' ', -1) : "Times in UTC");
    const bool isRepeating = context_.commands.repeatQuery->isChecked();
    stopRepeat_->setVisible(isRepeating);
    const QString queued = snapshot->queue->empty() ? QString() : "Queues: " + countQueue(*snapshot).text();
    work_->setText(isRepeating ? "Repeating a query every second" : queued);
}

}  // namespace henge
