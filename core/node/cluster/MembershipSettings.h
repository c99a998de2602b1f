#pragma once

#include <optional>

#include "core/net/ZooKeeperAccess.h"

namespace henge {

struct NodeSettings;

/// Where Druid keeps its records in ZooKeeper, below the chroot.
struct ZooKeeperLayout {
    /// `base` is "/a/b", or empty for the root.
    static ZooKeeperLayout under(const std::string& base);

    std::string discovery;
    std::string announcements;
    std::string segments;
    std::string loadQueue;
    std::string coordinator;
};

/// Druid's druid.announcer.*
struct AnnouncerSettings {
    size_t segmentsPerNode = 50;
    size_t maxBytesPerNode = size_t{512} << 10;
    bool skipsLoadSpec = false;
    bool skipsDimensionsAndMetrics = false;
    bool skipsSegments = false;
};

struct MembershipSettings {
    ZooKeeperAccess zooKeeper;
    ZooKeeperLayout paths = ZooKeeperLayout::under("/druid");
    bool compresses = true;
    AnnouncerSettings announcer;

    /// Where the cluster is told to call this node, which must be listening there.
    HostAndPort address{"127.0.0.1", 8083};
    std::string service = "druid/historical";
    std::string tier = "_default_tier";
    int32_t priority = 0;
    int64_t maxBytes = 0;

    /// For Basic authentication to the Coordinator; empty for none.
    std::string user;
    std::string password;
    /// What goes for a Coordinator that does not tell which inventory it uses.
    bool presumesHttpInventory = true;
    /// How long a leading Coordinator may go without polling.
    Millis pollPatience = kMinute;
    /// From a withdrawal to the next try; it grows with each try that fails. With 0 the node stays out.
    Millis rejoinDelay = 5 * kMinute;

    /// Nothing if druid.zk.service.host is unset or druid.zk.service.enabled is false. Throws kInvalidInput, naming
    /// the setting.
    static std::optional<MembershipSettings> ofNode(const NodeSettings& node);
};

}  // namespace henge
