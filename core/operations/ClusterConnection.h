#pragma once

#include <memory>
#include <string>

#include "core/monitor/WatchScope.h"
#include "core/operations/Connection.h"

namespace henge {

struct ClusterAddress {
    /// "HOST:PORT[,...]"
    std::string zooKeeper;
    /// druid.zk.paths.base
    std::string basePath = "/druid";
};

/// The same for every way to write one address. It fails for an address that is not well formed.
Result<std::string> keyOf(const ClusterAddress& address);

/// What the connections below are.
class ClusterConnection : public Connection {
public:
    /// The title, and the base path unless that is the usual one.
    virtual std::string name() const = 0;
    virtual std::string key() const = 0;

    /// For after segments were marked: brings the next read of the used segments forward, to `delay` from now.
    virtual void rereadUsedSegmentsAfter(Millis delay) = 0;
};

/// Starts observing a cluster, and returns at once. It fails only for an address that is not well formed; a cluster
/// that cannot be reached shows in the snapshot, and is tried again until the connection is destroyed.
Result<std::unique_ptr<Connection>> connectToCluster(const ClusterAddress& address);

/// For a command that looks once: waits until the parts in `scope` have settled. It also fails if ZooKeeper cannot be
/// read, or holds no Druid.
Result<std::unique_ptr<Connection>> readCluster(const ClusterAddress& address, const WatchScope& scope);

}  // namespace henge
