#pragma once

#include <memory>
#include <string>

#include "core/client/ClusterAddress.h"
#include "core/monitor/WatchScope.h"
#include "core/operations/Connection.h"

namespace henge {

class ClusterRoute;

/// What the connections below are.
class ClusterConnection : public Connection {
public:
    /// The URL; or ZooKeeper's address, and the base path unless that is the usual one. A profile's name is the title.
    virtual std::string name() const = 0;
    virtual std::string key() const = 0;
    virtual const ClusterAddress& address() const = 0;
    /// For every client that calls this cluster.
    virtual std::shared_ptr<const ClusterRoute> route() const = 0;

    /// For after segments were marked: brings the next read of the used segments forward, to `delay` from now.
    virtual void rereadUsedSegmentsAfter(Millis delay) = 0;
};

/// Null unless it is a live cluster.
std::shared_ptr<const ClusterRoute> routeOf(const Connection& connection);

/// Starts observing a cluster, and returns at once. It fails only for an address that is not well formed; a cluster
/// that cannot be reached shows in the snapshot, and is tried again until the connection is destroyed.
Result<std::unique_ptr<Connection>> connectToCluster(const ClusterAddress& address, const WatchScope& scope = {});

/// For a command that looks once: waits until the parts in `scope` have settled. It also fails if the list of servers
/// cannot be read.
Result<std::unique_ptr<Connection>> readCluster(const ClusterAddress& address, const WatchScope& scope);

}  // namespace henge
