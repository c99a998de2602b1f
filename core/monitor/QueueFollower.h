#pragma once

#include <map>

#include "core/monitor/WatchContext.h"

namespace henge {

/// Follows all load queues, as the union of the Coordinator's list and ZooKeeper's "loadQueue" nodes.
class QueueFollower {
public:
    QueueFollower(const WatchContext& context, Millis pollPeriod);

    /// The leading Coordinator's URL, or why there is none.
    void setCoordinator(const Result<std::string>& url);

private:
    void poll(const std::string& url);
    void takeNodes(const Result<ZooKeeperChanges>& changes);
    void publish();
    /// This is the most frequent call to the Coordinator, so it tells whether that can be reached.
    void setUnreachable(Name coordinator, const std::string& problem);

    const WatchContext& context_;
    Millis pollPeriod_;
    Name unreachable_;
    Subscriptions watching_;
    std::optional<Subscriptions> polling_;
    /// Nothing until the first poll ends.
    std::optional<Result<std::vector<QueueEntry>>> polled_;
    std::map<std::string, QueueEntry> nodes_;
    bool hasZooKeeperAnswered_;
    bool isZooKeeperLive_ = false;
    bool hasSeenNode_ = false;
};

}  // namespace henge
