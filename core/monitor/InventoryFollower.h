#pragma once

#include <map>

#include "core/monitor/WatchContext.h"

namespace henge {

/// Follows what one Historical serves: by its long poll, and through ZooKeeper while that fails.
class InventoryFollower {
public:
    /// `onReport` is called each time that it has listed the inventory, or reported that it cannot.
    InventoryFollower(const WatchContext& context, Server server, std::function<void()> onReport);

    const Server& server() const { return server_; }
    bool hasReported() const { return hasReported_; }

private:
    /// The children of "segments/NAME".
    struct Announced {
        explicit Announced(EventLoop& loop) : subscriptions(loop) {}

        Subscriptions subscriptions;
        std::map<std::string, Result<std::vector<SegmentSummary>>> nodes;
        /// Having no children means "serves nothing" only of a server that is known to write them.
        bool hasSeenNode = false;
        bool isLive = false;
    };

    void poll();
    void takeReply(Result<InventoryReply> reply);
    void fallBack(const Error& error);
    void takeAnnounced(const Result<ZooKeeperChanges>& changes);
    void postDifference(const std::vector<SegmentSummary>& before, const std::vector<SegmentSummary>& after);
    void loseAnnounced(const std::string& problem);
    void report(ClusterEvent event);

    const WatchContext& context_;
    Server server_;
    std::function<void()> onReport_;
    Subscriptions subscriptions_;
    std::optional<InventoryCursor> cursor_;
    std::string unreachableBecause_;
    Millis retryDelay_ = 0;
    bool hasReported_ = false;
    std::optional<Announced> announced_;
};

}  // namespace henge
