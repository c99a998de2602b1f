#pragma once

#include <mutex>
#include <random>
#include <thread>
#include "tests/support/FakeDruid.h"

namespace henge {

/// A real ZooKeeper, and stand-ins for a Coordinator, a Broker and 200 Historicals that hold two copies of each
/// segment.
class SimulatedCluster {
public:
    explicit SimulatedCluster(int numSegments);
    ~SimulatedCluster();

    std::string address() const { return zooKeeper_.address(); }

    /// A move is two changes: a load and a drop.
    void setChangesPerSecond(int count) { changesPerSecond_ = count; }
    /// By path, since the last call.
    std::map<std::string, int> takeCoordinatorRequests();

private:
    struct Historical;

    void keepMoving(const std::stop_token& stop);
    std::optional<ServerReply> answerAsCoordinator(const ServerRequest& request) const;
    ServerReply answerPoll(int server, const ServerRequest& request);

    ZooKeeperServer zooKeeper_;
    std::mutex listingMutex_;
    std::mutex mutex_;
    /// For each segment.
    std::vector<std::array<int, 2>> holders_;
    std::vector<std::unique_ptr<Historical>> historicals_;
    FakeDruid coordinator_;
    FakeDruid broker_;
    size_t numRequestsTaken_ = 0;
    std::atomic<int> changesPerSecond_ = 0;
    std::jthread mover_;
};

}  // namespace henge
