#include "core/diagnosis/Cause.h"

#include <array>

#include "core/diagnosis/Sentences.h"

namespace henge {

namespace {

// In the order of CauseKind.
constexpr auto kWords = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"no-segments", "No segment exists for this time"},
    {"not-published", "Not published yet"},
    {"not-in-metadata", "Not in the metadata store"},
    {"overshadowed", "Replaced by a newer version"},
    {"dropped-by-rule", "Dropped by a rule"},
    {"marked-unused", "Marked unused"},
    {"no-matching-rule", "No rule matches"},
    {"zero-replicas", "The rule asks for no copy"},
    {"partial-load", "A partial-load rule decides"},
    {"no-coordinator", "No Coordinator is running"},
    {"leader-unstable", "The Coordinators have no steady leader"},
    {"coordination-paused", "Coordination is paused"},
    {"coordinator-not-started", "The Coordinator has not begun to assign"},
    {"server-unreachable", "The Coordinator cannot call a Historical"},
    {"coordinator-stalled", "The Coordinator's runs do not end"},
    {"metadata-store-down", "The metadata store is down"},
    {"server-undiscovered", "A running Historical is not in ZooKeeper"},
    {"znode-too-large", "A load queue is too large for ZooKeeper"},
    {"not-yet-assigned", "Not assigned yet"},
    {"tier-has-no-servers", "The tier has no servers"},
    {"too-few-servers", "The tier has too few servers"},
    {"servers-decommissioning", "The servers are decommissioning"},
    {"no-room", "No server has room"},
    {"queue-full", "The load queues are full"},
    {"replication-throttled", "Replication is throttled"},
    {"no-server-chosen", "The balancer chooses no server"},
    {"waiting-in-queue", "Waiting in a load queue"},
    {"load-in-progress", "Being loaded"},
    {"deep-storage-missing", "Missing from deep storage"},
    {"extension-missing", "The Historical lacks an extension"},
    {"segment-unreadable", "The Historical cannot read it"},
    {"cache-full", "The segment cache is full"},
    {"download-failed", "The download fails"},
    {"process-limits", "The Historical is at a limit"},
    {"load-failing", "The load keeps failing"},
    {"no-broker", "No Broker is running"},
    {"broker-ignores-datasource", "A Broker ignores the datasource"},
    {"broker-ignores-tier", "A Broker ignores the tier"},
    {"core-partition-missing", "A partition of the same version is missing"},
    {"hidden-by-stray-segment", "Hidden by a stray segment"},
    {"local-copy-corrupt", "A cached copy was damaged"},
    {"routing-excludes-server", "Routing excludes its servers"},
    {"broker-view-stale", "A Broker's view is out of date"},
    {"unexplained", "No known cause fits"},
    {"unexpected-rule", "An unexpected rule wins"},
    {"older-version-answers", "An older version answers queries"},
    {"awaiting-new-tier", "Copies wait for their new tier"},
    {"not-draining", "A decommissioning server is not draining"},
    {"server-starting", "A Historical is still starting"},
    {"slow-balancing", "A slow move holds up balancing"},
    {"uneven-disks", "Disks fill unevenly"},
    {"over-capacity", "A cache is over its size limit"},
    {"unreachable-from-here", "Unreachable from here"},
    {"unknown", "Part of the cluster cannot be read"},
});
static_assert(kWords.size() == static_cast<size_t>(CauseKind::kUnknown) + 1);

}  // namespace

std::string_view slugOf(CauseKind kind) { return kWords[static_cast<size_t>(kind)].first; }

std::string_view titleOf(CauseKind kind) { return kWords[static_cast<size_t>(kind)].second; }

std::string titleOf(const Cause& cause) {
    using enum CauseKind;
    std::string title(titleOf(cause.kind));
    if (cause.place.isEmpty()) return title;
    if (title.starts_with("The tier ")) return "The tier " + quoted(cause.place) + title.substr(title.find(" has "));
    if (cause.kind == kBrokerIgnoresTier || cause.kind == kAwaitingNewTier) return title + " " + quoted(cause.place);
    const bool isServer =
        cause.kind < kNotYetAssigned || cause.kind == kLocalCopyCorrupt || cause.kind == kBrokerViewStale;
    return isServer ? title + ": " + cause.place.str() : title + " in the tier " + quoted(cause.place);
}

Step stepOf(CauseKind kind) {
    using enum CauseKind;
    if (kind == kDroppedByRule) return Step::kRule;
    if (kind < kNoMatchingRule) return Step::kPublished;
    if (kind < kNoCoordinator) return Step::kRule;
    if (kind < kTierHasNoServers) return Step::kCoordinator;
    if (kind < kWaitingInQueue) return Step::kServers;
    if (kind < kDeepStorageMissing) return Step::kQueue;
    return kind < kNoBroker || kind >= kUnexplained ? Step::kServed : Step::kRouted;
}

std::string_view certaintyName(Certainty certainty) {
    constexpr std::array<std::string_view, 3> kNames{"observed", "derived", "suspected"};
    return kNames[static_cast<size_t>(certainty)];
}

std::string_view stepName(Step step) {
    constexpr std::array<std::string_view, 7> kNames{"Published", "Rule",   "Coordinator", "Servers",
                                                     "Queue",     "Served", "Routed"};
    return kNames[static_cast<size_t>(step)];
}

}  // namespace henge
