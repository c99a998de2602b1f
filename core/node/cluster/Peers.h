#pragma once

#include "core/net/ZooKeeperWriter.h"
#include "core/node/cluster/MembershipSettings.h"

namespace henge {

struct LeadingCoordinator {
    /// Its node in the leader latch, which differs after a restart.
    std::string term;
    /// "http://host:port", with nothing after it.
    std::string url;
    HostAndPort address;

    bool operator==(const LeadingCoordinator&) const = default;
};

/// The processes that poll a Historical.
struct Peers {
    std::optional<LeadingCoordinator> leader;
    /// All Brokers and Coordinators.
    std::vector<HostAndPort> pollers;

    /// Leaves watches on paths that `concern` knows. What ZooKeeper does not show counts as absent.
    static Peers read(ZooKeeperWriter& zooKeeper, const ZooKeeperLayout& paths);
    static bool concern(const std::string& path, const ZooKeeperLayout& paths);
};

}  // namespace henge
