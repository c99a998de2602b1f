#pragma once

#include <memory>

#include "core/monitor/SnapshotStore.h"
#include "core/monitor/WatchScope.h"
#include "core/net/ZooKeeperEnsemble.h"

namespace henge {

/// Observes a cluster into a store until it is destroyed, and recovers by itself from the loss of any part.
class ClusterWatcher {
public:
    /// `basePath` is as `normalZooKeeperPath` gives it. `store` must outlive the watcher.
    ClusterWatcher(ZooKeeperEnsemble ensemble, std::string basePath, WatchScope scope, SnapshotStore& store);
    ~ClusterWatcher();

    /// Brings the next read of the used segments forward, to `delay` from now.
    void rereadUsedSegmentsAfter(Millis delay);

private:
    class State;
    std::unique_ptr<State> state_;
};

}  // namespace henge
