#include "core/monitor/ClusterWatcher.h"

#include <algorithm>

#include "core/monitor/CoordinatorPoller.h"
#include "core/monitor/InventoryFollower.h"
#include "core/monitor/QueueFollower.h"
#include "core/monitor/ServerDirectory.h"
#include "core/monitor/UsedSegmentsFollower.h"

namespace henge {

namespace {

constexpr const char* kNotAskedFor = "It was not asked for.";
constexpr Millis kLongestWaitForInventories = kSecond;

}  // namespace

/// After construction, only the loop's tasks touch it.
class ClusterWatcher::State {
public:
    State(std::shared_ptr<ClusterRoute> route, WatchScope scope, SnapshotStore& store)
        : scope_(scope),
          route_(std::move(route)),
          zooKeeper_(route_->zooKeeper() ? std::make_unique<ZooKeeperMirror>(*route_->zooKeeper()) : nullptr),
          druid_(route_),
          context_{loop_, store, zooKeeper_.get(), druid_, route_->basePath(), route_},
          directory_(context_.basePath) {
        loop_.post([this] { start(); });
    }

    ~State() { loop_.stop(); }

    void rereadUsedSegmentsAfter(Millis delay) {
        loop_.postAfter(delay, [this] {
            if (usedSegments_ && coordinator_ && !isAwaitingInventories_) usedSegments_->reread(*coordinator_);
        });
    }

private:
    void start() {
        if (zooKeeper_) {
            zooKeeper_->follow(directory_.subtrees(), subscriptions_.token(),
                               subscriptions_.onLoop([this](const auto& changes) { takeDirectory(changes); }));
        } else {
            startPolling();
        }
        if (scope_.hasLoadQueues) queues_.emplace(context_, scope_.queuePollPeriod);
        if (scope_.hasUsedSegments) usedSegments_.emplace(context_, scope_.dataSource);
        if (!queues_) context_.store.post(PartLost{PartLost::Part::kLoadQueues, kNotAskedFor});
        if (!usedSegments_) context_.store.post(PartLost{PartLost::Part::kUsedSegments, kNotAskedFor});
    }

    void startPolling() {
        // The poller's calls come out of the same budget as the queue's.
        if (scope_.queuePollPeriod == WatchScope().queuePollPeriod) scope_.queuePollPeriod = CoordinatorPoller::kPeriod;
        const auto takeCoordinator = [this](Result<std::string> url) {
            const bool isFirst = url && !std::exchange(hasListed_, true);
            isAwaitingInventories_ |= isFirst;
            setCoordinator(std::move(url));
        };
        const auto takeListed = subscriptions_.onLoop([this](std::monostate) { endWaitForInventories(); });
        poller_.emplace(route_, scope_.hasInventories, context_.store,
                        CoordinatorPoller::Listener{subscriptions_.onLoop(takeCoordinator),
                                                    [takeListed] { takeListed(std::monostate()); }});
    }

    void takeDirectory(const Result<ZooKeeperChanges>& changes) {
        if (!changes) return loseDirectory(changes.error());
        directory_.apply(*changes);
        if (!directory_.hasDruid()) {
            const std::string path = route_->zooKeeper()->ensemble.chroot + context_.basePath;
            return loseDirectory({ErrorCode::kInvalidInput,
                                  fmt::format("This ZooKeeper has no Druid under {}; the base path must be the "
                                              "cluster's druid.zk.paths.base.",
                                              path.empty() ? "/" : path)});
        }
        const ServersListed list = directory_.list();
        route_->setServers(list);
        route_->setCoordinator(directory_.coordinatorUrl().value_or(""));
        context_.store.post(list);
        followInventories(list.servers);
        if (!std::exchange(hasListed_, true)) {
            isAwaitingInventories_ = true;
            subscriptions_.after(kLongestWaitForInventories, [this] { endWaitForInventories(); });
        }
        setCoordinator(directory_.coordinatorUrl());
        noteInventory();
    }

    /// The servers that were known may well be up, so they are still followed.
    void loseDirectory(const Error& error) {
        context_.store.post(PartLost{PartLost::Part::kServerList, error.message});
        if (!hasListed_) setCoordinator(tl::make_unexpected(error));
    }

    void followInventories(const std::vector<Server>& servers) {
        decltype(inventories_) previous = std::exchange(inventories_, {});
        for (const Server& server : servers) {
            if (server.role != ServerRole::kHistorical) continue;
            if (!scope_.hasInventories) {
                context_.store.post(InventoryLost{server.name, kNotAskedFor});
            } else if (auto old = previous.extract(server.name); old && isSameRun(old.mapped().server(), server)) {
                inventories_.insert(std::move(old));
            } else {
                inventories_.try_emplace(server.name, context_, server, [this] { noteInventory(); });
            }
        }
    }

    /// A server that has restarted is called at once, however long its predecessor had been failing.
    static bool isSameRun(const Server& old, const Server& server) {
        return old.url == server.url &&
               (old.startedAt == 0 || server.startedAt == 0 || old.startedAt == server.startedAt);
    }

    void setCoordinator(Result<std::string> url) {
        const auto text = [](const Result<std::string>& each) { return each ? *each : each.error().message; };
        if (coordinator_ && text(*coordinator_) == text(url)) return;
        coordinator_ = std::move(url);
        if (queues_) queues_->setCoordinator(*coordinator_);
        if (usedSegments_ && !isAwaitingInventories_) usedSegments_->setCoordinator(*coordinator_);
    }

    /// A served segment can be called unused only by a list that is newer than it, so the first list comes last.
    void noteInventory() {
        const auto hasReported = [](const auto& entry) { return entry.second.hasReported(); };
        if (isAwaitingInventories_ && std::ranges::all_of(inventories_, hasReported)) endWaitForInventories();
    }

    void endWaitForInventories() {
        if (std::exchange(isAwaitingInventories_, false) && usedSegments_) usedSegments_->setCoordinator(*coordinator_);
    }

    WatchScope scope_;
    std::shared_ptr<ClusterRoute> route_;
    EventLoop loop_;
    std::unique_ptr<ZooKeeperMirror> zooKeeper_;
    DruidClient druid_;
    WatchContext context_;
    Subscriptions subscriptions_{loop_};

    ServerDirectory directory_;
    bool hasListed_ = false;
    bool isAwaitingInventories_ = false;
    std::optional<Result<std::string>> coordinator_;
    std::map<Name, InventoryFollower> inventories_;
    std::optional<QueueFollower> queues_;
    std::optional<UsedSegmentsFollower> usedSegments_;
    std::optional<CoordinatorPoller> poller_;
};

ClusterWatcher::ClusterWatcher(std::shared_ptr<ClusterRoute> route, WatchScope scope, SnapshotStore& store)
    : state_(std::make_unique<State>(std::move(route), scope, store)) {}

ClusterWatcher::~ClusterWatcher() = default;

void ClusterWatcher::rereadUsedSegmentsAfter(Millis delay) { state_->rereadUsedSegmentsAfter(delay); }

}  // namespace henge
