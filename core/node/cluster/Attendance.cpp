#include "core/node/cluster/Attendance.h"

#include "core/node/HistoricalNode.h"

namespace henge {

namespace {

using Stage = MembershipState::Stage;

/// Changes gather for this long, and then share their writes.
constexpr Millis kRest = 50;
/// The node's own writes fire the watch on its segments, and their listing can be long.
constexpr double kSegmentCheckPeriod = 500;

std::string rivalry(const MembershipSettings& settings) {
    return fmt::format("Another process announces itself as {}. This node joins once that one has left.",
                       settings.address.str());
}

}  // namespace

template <class Change>
void Attendance::tell(Change change) {
    const std::scoped_lock lock(mutex_);
    change();
    changed_.notify_all();
}

Attendance::Attendance(HistoricalNode& node, const MembershipSettings& settings, AttendanceHistory& history,
                       Membership::Listener onState, const std::stop_token& stop)
    : node_(node),
      settings_(settings),
      history_(history),
      onState_(std::move(onState)),
      stop_(stop),
      zooKeeper_(settings.zooKeeper,
                 {[this](std::string path) { tell([&] { news_.firedPaths.insert(std::move(path)); }); },
                  [this] { tell([&] { news_.isConnectionLost = true; }); }},
                 stop),
      server_(zooKeeper_, settings, history.rights),
      segments_(zooKeeper_, settings, node.served()),
      orders_(zooKeeper_, settings.paths.loadQueue + "/" + settings.address.str(), node),
      servedFollower_([this](const std::stop_token& own) { followServed(own); }) {}

void Attendance::followServed(const std::stop_token& stop) {
    std::unique_lock lock(mutex_);
    while (changed_.wait(lock, stop, [&] { return published_.has_value(); })) {
        const ChangeCounter position = *std::exchange(published_, std::nullopt);
        lock.unlock();
        node_.served().changesSince(position, kDay, stop);
        tell([&] { news_.hasServedChanged = true; });
        lock.lock();
    }
}

Attendance::News Attendance::awaitNews(Millis patience) {
    std::unique_lock lock(mutex_);
    changed_.wait_for(lock, stop_, std::chrono::milliseconds(patience), [&] { return news_ != News(); });
    if (stop_.stop_requested()) fail(ErrorCode::kCancelled, "The node is leaving.");
    return std::exchange(news_, {});
}

std::string Attendance::serve() {
    const auto onAway = [&](const std::string& reason) {
        onState_({server_.hasClaimed() ? Stage::kZooKeeperAway : Stage::kJoining, reason});
    };
    while (true) {
        Result<std::string> withdrawal = attempt([&] { return serveConnection(); });
        if (withdrawal || withdrawal.error().code != ErrorCode::kUnavailable) return orThrow(std::move(withdrawal));
        // The Coordinator may have lost sight of the node as well, so its time starts anew.
        coordinator_.reset();
        onAway(withdrawal.error().message);
        // The client fails the calls under way before it tells of the loss.
        awaitNews(kRest);
        zooKeeper_.awaitConnection(onAway);
        awaitNews(0);
    }
}

std::string Attendance::serveConnection() {
    isNameDue_ = areSegmentsDue_ = arePeersDue_ = true;
    sinceSegmentCheck_.reset();
    orders_.noteChange();
    while (true) {
        const bool hasName = keepName();
        if (hasName) {
            keepInStep();
            onState_({Stage::kMember,
                      fmt::format("It is announced as {} in the tier {}.", settings_.address.str(), settings_.tier)});
        } else {
            onState_({Stage::kJoining, rivalry(settings_)});
        }
        std::this_thread::sleep_for(std::chrono::milliseconds(kRest));

        const News news = awaitNews(hasName && (areSegmentsDue_ || orders_.isBusy()) ? 0 : kDay);
        if (news.isConnectionLost) fail(ErrorCode::kUnavailable, "The connection to ZooKeeper was lost.");
        if (news.withdrawal) return *news.withdrawal;
        for (const std::string& path : news.firedPaths) noteFired(path);
    }
}

void Attendance::noteFired(const std::string& path) {
    isNameDue_ |= server_.concerns(path);
    areSegmentsDue_ |= segments_.concerns(path);
    arePeersDue_ |= Peers::concern(path, settings_.paths);
    if (orders_.concerns(path)) orders_.noteChange();
}

bool Attendance::keepName() {
    if (isNameDue_) isNameDue_ = !server_.claim();
    // Ending the session leaves the rival's records alone, and no other way can be sure of that.
    if (isNameDue_ && server_.hasClaimed()) fail(ErrorCode::kNotAllowed, "{}", rivalry(settings_));
    return !isNameDue_;
}

void Attendance::keepInStep() {
    if (areSegmentsDue_ && (!sinceSegmentCheck_ || sinceSegmentCheck_->elapsedMillis() >= kSegmentCheckPeriod)) {
        if (!segments_.check()) fail(ErrorCode::kNotAllowed, "{}", rivalry(settings_));
        areSegmentsDue_ = false;
        sinceSegmentCheck_.emplace();
        // Children that are missing may have been removed by a process that has taken the name.
        isNameDue_ = true;
        keepName();
    }
    const std::vector<std::string> ended = orders_.ended();
    segments_.publish();
    tell([&] { published_ = segments_.position(); });
    orders_.acknowledge(ended);
    orders_.take();
    server_.announce();

    history_.hasHadZooKeeperOrder |= !ended.empty();
    if (arePeersDue_) followPeers();
    if (coordinator_ && history_.hasHadZooKeeperOrder) coordinator_->noteZooKeeperOrder();
}

void Attendance::followPeers() {
    Peers peers = Peers::read(zooKeeper_, settings_.paths);
    arePeersDue_ = false;
    if (coordinator_ && coordinator_->leader() != peers.leader) coordinator_.reset();
    if (!peers.leader) return;
    if (!coordinator_) {
        const CoordinatorWatch::Listener listener{
            [this] { history_.wasReached = true; },
            [this](std::string reason) { tell([&] { news_.withdrawal = std::move(reason); }); }};
        coordinator_.emplace(node_, settings_, *peers.leader, !std::exchange(history_.hasAskedForBroadcasts, true),
                             listener);
    }
    coordinator_->setPollers(std::move(peers.pollers));
}

}  // namespace henge
