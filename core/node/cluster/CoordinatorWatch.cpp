#include "core/node/cluster/CoordinatorWatch.h"

#include <algorithm>
#include "core/net/NameLookup.h"
#include "core/node/HistoricalNode.h"

namespace henge {

namespace {

constexpr Millis kLookupPatience = 2 * kSecond;

bool isAmong(std::string_view peer, const std::vector<HostAndPort>& addresses) {
    // A socket that listens on both families shows IPv4 peers so.
    if (constexpr std::string_view kMapped = "::ffff:"; peer.starts_with(kMapped)) peer.remove_prefix(kMapped.size());
    return std::ranges::count(addresses, peer, &HostAndPort::host) > 0;
}

}  // namespace

CoordinatorWatch::CoordinatorWatch(HistoricalNode& node, const MembershipSettings& settings, LeadingCoordinator leader,
                                   bool loadsBroadcasts, Listener listener)
    : node_(node),
      settings_(settings),
      leader_(std::move(leader)),
      listener_(std::move(listener)),
      calls_(leader_.url, settings),
      presumesHttpInventory_(settings.presumesHttpInventory),
      thread_([this, loadsBroadcasts](const std::stop_token& stop) {
          if (loadsBroadcasts) loadBroadcasts(stop);
          watch(stop);
      }) {}

void CoordinatorWatch::setPollers(std::vector<HostAndPort> pollers) {
    const std::scoped_lock lock(mutex_);
    newPollers_ = std::move(pollers);
}

void CoordinatorWatch::loadBroadcasts(const std::stop_token& stop) {
    for (SegmentDescriptor& segment : calls_.broadcastSegments(stop)) {
        if (!node_.served().find(segment.id())) node_.load({std::move(segment)});
    }
}

void CoordinatorWatch::watch(const std::stop_token& stop) {
    leaderAddresses_ = lookUpAddresses({leader_.address}, kLookupPatience, stop);
    ReachJudge judge(settings_.pollPatience, settings_.zooKeeper.sessionTimeout);
    ReachJudge::Look look;
    const Stopwatch stopwatch;
    Millis askedAt = 0;
    for (Millis lookedAt = now();;) {
        look.time = static_cast<Millis>(stopwatch.elapsedMillis());
        // Every Historical asks, so while all is well it asks seldom.
        if (judge.isInDoubt() || look.time - askedAt >= settings_.pollPatience / 4) {
            look.report = calls_.syncReport(stop);
            askedAt = look.time;
        }
        look.poller = pollerSince(std::exchange(lookedAt, now()), stop);
        look.presumesHttpInventory = presumesHttpInventory_;
        if (stop.stop_requested()) return;
        if (const auto symptom = judge.judge(look)) return listener_.onUnreachable(explain(*symptom, look.report));
        if (!judge.isInDoubt() && look.poller != Poller::kNobody) listener_.onReached();

        std::unique_lock lock(mutex_);
        stopped_.wait_for(lock, stop, std::chrono::milliseconds(settings_.pollPatience / 30), [] { return false; });
    }
}

Poller CoordinatorWatch::pollerSince(Millis time, const std::stop_token& stop) {
    std::unique_lock lock(mutex_);
    const auto pollers = std::exchange(newPollers_, std::nullopt);
    lock.unlock();
    if (pollers) pollerAddresses_ = lookUpAddresses(*pollers, kLookupPatience, stop);

    Poller poller = Poller::kNobody;
    for (const auto& [address, peer] : node_.polls().peers()) {
        if (peer.numOpen == 0 && peer.lastSeenAt < time) continue;
        if (isAmong(address, leaderAddresses_)) return Poller::kLeader;
        poller = std::max(poller, isAmong(address, pollerAddresses_) ? Poller::kBystander : Poller::kStranger);
    }
    return poller;
}

std::string CoordinatorWatch::explain(const std::string& symptom, const SyncReport& report) const {
    std::string text = fmt::format(
        "The Coordinator at {} cannot reach this node at {}: it {}. One such server can stop all assignment.",
        leader_.address.str(), settings_.address.str(), symptom);
    if (!report.fault.empty())
        text += " Its inventory is taken to be HTTP, since it could not be asked. " + report.fault;
    return text;
}

}  // namespace henge
