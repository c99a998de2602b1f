#pragma once

#include <map>

#include "core/model/ClusterEvent.h"
#include "core/net/ZooKeeperMirror.h"

namespace henge {

/// Who is in a cluster and who leads it, by ZooKeeper's ephemeral nodes.
class ServerDirectory {
public:
    explicit ServerDirectory(const std::string& basePath);

    /// What `apply` must be fed.
    std::vector<ZooKeeperSubtree> subtrees() const;
    void apply(const ZooKeeperChanges& changes);

    /// Whether Druid has ever run under the base path.
    bool hasDruid() const { return hasDruid_; }
    ServersListed list() const;

    /// The leading Coordinator's, as "scheme://host:port".
    Result<std::string> coordinatorUrl() const;

private:
    /// The URL of the candidate with the lowest number, or nothing.
    std::string leaderUnder(const std::string& latch) const;

    std::string discovery_;
    std::string announcements_;
    std::string coordinatorLatch_;
    std::string overlordLatch_;
    bool hasDruid_ = false;
    // Both by path.
    std::map<std::string, Server> servers_;
    std::map<std::string, std::string> candidates_;
};

}  // namespace henge
