#pragma once

#include "core/base/Json.h"
#include "core/net/ZooKeeperWriter.h"
#include "core/node/cluster/MembershipSettings.h"

namespace henge {

/// Whose records under the node's name a session may replace. It is kept from one session to the next.
struct NameRights {
    /// At a start, records are taken for those of a run that was killed. Later ones are a live process's, and two
    /// that kept replacing each other's would both be of no use.
    bool mayReplaceAny = true;
    int64_t ownSession = 0;
};

/// The two records by which a cluster knows a server: the discovery record, and the announcement for readers of the
/// ZooKeeper inventory. Methods throw as ZooKeeperWriter's do.
class ServerAnnouncer {
public:
    ServerAnnouncer(ZooKeeperWriter& zooKeeper, const MembershipSettings& settings, NameRights& rights);

    /// Watches both records, removes stale ones, and writes the discovery record if it is missing. False if another
    /// process has the name.
    bool claim();
    /// Writes the announcement if `claim` found it missing. Readers then expect the segments to be listed.
    void announce();

    bool hasClaimed() const { return hasClaimed_; }
    bool concerns(const std::string& path) const { return path == discoveryPath_ || path == announcementPath_; }

private:
    bool create(const std::string& path, const Json& record);

    ZooKeeperWriter& zooKeeper_;
    const MembershipSettings& settings_;
    NameRights& rights_;
    const std::string discoveryPath_;
    const std::string announcementPath_;
    const Millis startTime_ = now();
    bool hasClaimed_ = false;
    bool isAnnounced_ = false;
};

}  // namespace henge
