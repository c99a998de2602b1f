#include "core/monitor/InventoryFollower.h"

#include <algorithm>

#include "core/client/ZooKeeperRecords.h"

namespace henge {

namespace {

constexpr Millis kFirstRetry = 250;
constexpr Millis kLongestRetry = 8 * kSecond;
/// Between polls. It batches a burst of changes, and keeps a server that answers at once from causing a busy loop.
constexpr Millis kPause = 20;

bool holds(const std::vector<SegmentSummary>& sorted, const SegmentId& id) {
    return std::ranges::binary_search(sorted, id, {}, &SegmentSummary::id);
}

}  // namespace

InventoryFollower::InventoryFollower(const WatchContext& context, Server server, std::function<void()> onReport)
    : context_(context), server_(std::move(server)), onReport_(std::move(onReport)), subscriptions_(context.loop) {
    if (server_.url.empty()) {
        fallBack({ErrorCode::kInvalidInput, fmt::format("\"{}\" is not an address.", server_.name.str())});
    } else {
        poll();
    }
}

void InventoryFollower::report(ClusterEvent event) {
    context_.store.post(std::move(event));
    hasReported_ = true;
    onReport_();
}

void InventoryFollower::poll() {
    context_.druid.pollInventory(server_.url, cursor_, subscriptions_.token(),
                                 subscriptions_.onLoop([this](auto reply) { takeReply(std::move(reply)); }));
}

void InventoryFollower::takeReply(Result<InventoryReply> reply) {
    const bool isFullList = !cursor_;
    cursor_ = reply ? reply->cursor : std::nullopt;
    if (!reply) fallBack(reply.error());
    if (!cursor_) {
        retryDelay_ = std::clamp(2 * retryDelay_, kFirstRetry, kLongestRetry);
        return subscriptions_.after(retryDelay_, [this] { poll(); });
    }

    if (isFullList) {
        announced_.reset();
        unreachableBecause_.clear();
        context_.store.post(ReachabilityChanged{server_.name});
        InventoryListed list{server_.name};
        list.segments.reserve(reply->changes.size());
        for (const auto& [action, segment] : reply->changes) list.segments.push_back(segment);
        report(std::move(list));
    } else {
        // Only a poll that waits proves the server sound; one that merely lists could be asked to list for ever.
        retryDelay_ = 0;
        for (const auto& [action, segment] : reply->changes) {
            context_.store.post(InventoryChanged{server_.name, action, segment});
        }
    }
    subscriptions_.after(kPause, [this] { poll(); });
}

void InventoryFollower::fallBack(const Error& error) {
    if (unreachableBecause_ == error.message) return;
    unreachableBecause_ = error.message;
    context_.store.post(ReachabilityChanged{server_.name, error.message});
    // Before the first report, wait for ZooKeeper's word, so that a snapshot does not settle without it.
    if (hasReported_ && !(announced_ && announced_->isLive)) report(InventoryLost{server_.name, error.message});
    if (announced_) return;

    const Subscriptions& subscriptions = announced_.emplace(context_.loop).subscriptions;
    context_.zooKeeper->follow({{context_.basePath + "/segments/" + server_.name.str(), 1}}, subscriptions.token(),
                               subscriptions.onLoop([this](const auto& changes) { takeAnnounced(changes); }));
}

void InventoryFollower::loseAnnounced(const std::string& problem) {
    announced_->isLive = false;
    report(InventoryLost{server_.name, problem});
}

void InventoryFollower::takeAnnounced(const Result<ZooKeeperChanges>& changes) {
    if (!changes) return loseAnnounced(unreachableBecause_);

    auto& nodes = announced_->nodes;
    std::vector<SegmentSummary> before;
    std::vector<SegmentSummary> after;
    const auto append = [](std::vector<SegmentSummary>& all, const Result<std::vector<SegmentSummary>>& more) {
        if (more) all.insert(all.end(), more->begin(), more->end());
    };
    for (const auto& [path, node] : changes->nodes) {
        if (const auto old = nodes.extract(path)) append(before, old.mapped());
        if (node) append(after, nodes[path] = node->data.and_then(readServedSegments));
    }
    announced_->hasSeenNode |= !nodes.empty();
    if (!announced_->hasSeenNode) return loseAnnounced(unreachableBecause_);
    for (const auto& [path, segments] : nodes) {
        if (!segments)
            return loseAnnounced(fmt::format("Cannot read {} in ZooKeeper. {}", path, segments.error().message));
    }

    if (std::exchange(announced_->isLive, true)) {
        for (auto* segments : {&before, &after}) std::ranges::sort(*segments, {}, &SegmentSummary::id);
        return postDifference(before, after);
    }
    InventoryListed list{server_.name};
    for (const auto& [path, segments] : nodes) append(list.segments, segments);
    report(std::move(list));
}

void InventoryFollower::postDifference(const std::vector<SegmentSummary>& before,
                                       const std::vector<SegmentSummary>& after) {
    for (const SegmentSummary& segment : after) {
        if (!holds(before, segment.id))
            context_.store.post(InventoryChanged{server_.name, SegmentAction::kLoad, segment});
    }
    // A restarted server lists a segment twice until its old session ends.
    for (const SegmentSummary& segment : before) {
        const auto listsIt = [&](const auto& node) { return holds(*node.second, segment.id); };
        if (holds(after, segment.id) || std::ranges::any_of(announced_->nodes, listsIt)) continue;
        context_.store.post(InventoryChanged{server_.name, SegmentAction::kDrop, segment});
    }
}

}  // namespace henge
