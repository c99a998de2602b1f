#pragma once

#include <memory>

#include "core/client/ClusterRoute.h"
#include "core/monitor/SnapshotStore.h"
#include "core/monitor/WatchScope.h"

namespace henge {

/// Observes a cluster into a store until it is destroyed, and recovers by itself from the loss of any part.
class ClusterWatcher {
public:
    /// It tells `route` who the cluster's servers are. `store` must outlive the watcher.
    ClusterWatcher(std::shared_ptr<ClusterRoute> route, WatchScope scope, SnapshotStore& store);
    ~ClusterWatcher();

    /// Brings the next read of the used segments forward, to `delay` from now.
    void rereadUsedSegmentsAfter(Millis delay);

private:
    class State;
    std::unique_ptr<State> state_;
};

}  // namespace henge
