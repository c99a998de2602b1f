#pragma once

#include <atomic>
#include <condition_variable>
#include <mutex>
#include <thread>
#include "core/node/cluster/CoordinatorCalls.h"
#include "core/node/cluster/Peers.h"

namespace henge {

class HistoricalNode;

/// Finds out, on a thread of its own, whether one leading Coordinator can reach the node. Any thread may call.
class CoordinatorWatch {
public:
    struct Listener {
        /// The Coordinator polls. It may be called many times.
        std::function<void()> onReached;
        /// With sentences that say why. It is called once at most.
        std::function<void(std::string)> onUnreachable;
    };

    /// With `loadsBroadcasts`, it first has the node load the segments that every server holds.
    CoordinatorWatch(HistoricalNode& node, const MembershipSettings& settings, LeadingCoordinator leader,
                     bool loadsBroadcasts, Listener listener);

    const LeadingCoordinator& leader() const { return leader_; }
    void setPollers(std::vector<HostAndPort> pollers);
    /// An order has come through ZooKeeper, which tells of an old cluster if its Coordinator tells nothing.
    void noteZooKeeperOrder() { presumesHttpInventory_ = false; }

private:
    void loadBroadcasts(const std::stop_token& stop);
    void watch(const std::stop_token& stop);
    Poller pollerSince(Millis time, const std::stop_token& stop);
    std::string explain(const std::string& symptom, const SyncReport& report) const;

    HistoricalNode& node_;
    const MembershipSettings& settings_;
    const LeadingCoordinator leader_;
    const Listener listener_;
    CoordinatorCalls calls_;
    std::atomic<bool> presumesHttpInventory_;
    std::vector<HostAndPort> leaderAddresses_;
    std::vector<HostAndPort> pollerAddresses_;

    std::mutex mutex_;
    std::condition_variable_any stopped_;
    std::optional<std::vector<HostAndPort>> newPollers_;
    std::jthread thread_;
};

}  // namespace henge
