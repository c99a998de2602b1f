#include "core/monitor/QueueFollower.h"

#include <set>
#include <tuple>

#include "core/client/ZooKeeperRecords.h"
#include "core/monitor/WatchScope.h"

namespace henge {

namespace {

auto keyOf(const QueueEntry& entry) { return std::tuple(std::string_view(entry.subject), entry.server, entry.action); }

}  // namespace

QueueFollower::QueueFollower(const WatchContext& context, Millis pollPeriod)
    : context_(context), pollPeriod_(pollPeriod), watching_(context.loop), hasZooKeeperAnswered_(!context.zooKeeper) {
    if (!context_.zooKeeper) return;
    context_.zooKeeper->follow({{context_.basePath + "/loadQueue", 2}}, watching_.token(),
                               watching_.onLoop([this](const auto& changes) { takeNodes(changes); }));
}

void QueueFollower::setCoordinator(const Result<std::string>& url) {
    polling_.emplace(context_.loop);
    setUnreachable(Name(), "");
    if (url) return poll(*url);
    polled_ = tl::make_unexpected(url.error());
    publish();
}

void QueueFollower::poll(const std::string& url) {
    context_.druid.listLoadQueues(
        url, polling_->token(), polling_->onLoop([this, url, stopwatch = Stopwatch()](auto entries) {
            const bool isSilent = !entries && (entries.error().code == ErrorCode::kUnavailable ||
                                               entries.error().code == ErrorCode::kTimeout);
            isSilent ? setUnreachable(Name(authorityOf(url)), entries.error().message) : setUnreachable(Name(), "");
            polled_ = std::move(entries);
            publish();
            // However closely it is watched, a long queue must not keep the Coordinator busy.
            const Millis rest =
                std::min(static_cast<Millis>(5 * stopwatch.elapsedMillis()), WatchScope().queuePollPeriod);
            polling_->after(std::max(pollPeriod_, rest), [this, url] { poll(url); });
        }));
}

void QueueFollower::setUnreachable(Name coordinator, const std::string& problem) {
    if (coordinator == unreachable_) return;
    if (!unreachable_.isEmpty()) context_.store.post(ReachabilityChanged{unreachable_});
    if (!coordinator.isEmpty()) context_.store.post(ReachabilityChanged{coordinator, problem});
    unreachable_ = coordinator;
}

void QueueFollower::takeNodes(const Result<ZooKeeperChanges>& changes) {
    const bool wasLive = std::exchange(isZooKeeperLive_, changes.has_value());
    if (std::exchange(hasZooKeeperAnswered_, true) && !wasLive && !changes) return;
    if (changes) {
        for (const auto& [path, node] : changes->nodes) {
            nodes_.erase(path);
            if (auto entry = node ? readLoadQueueEntry(path, node->data.value_or("")) : std::nullopt) {
                nodes_[path] = std::move(*entry);
                hasSeenNode_ = true;
            }
        }
    }
    publish();
}

void QueueFollower::publish() {
    if (!polled_ || !hasZooKeeperAnswered_) return;
    // ZooKeeper alone is enough only where it is known to hold the queues.
    if (!*polled_ && !(isZooKeeperLive_ && hasSeenNode_)) {
        return context_.store.post(PartLost{PartLost::Part::kLoadQueues, polled_->error().message});
    }
    QueuesListed list;
    std::set<decltype(keyOf({}))> listed;
    if (isZooKeeperLive_) {
        for (const auto& [path, entry] : nodes_) {
            if (listed.insert(keyOf(entry)).second) list.entries.push_back(entry);
        }
    }
    if (*polled_) {
        for (const QueueEntry& entry : **polled_) {
            if (!listed.contains(keyOf(entry))) list.entries.push_back(entry);
        }
    }
    context_.store.post(std::move(list));
}

}  // namespace henge
