#pragma once

#include <memory>

#include "core/model/ClusterEvent.h"

namespace henge {

/// Folds events into snapshots, on a thread of its own. Any thread may call, and no call but `flush` blocks.
class SnapshotStore {
public:
    SnapshotStore();
    ~SnapshotStore();

    /// Events take effect in order. Those that arrive together give one new snapshot.
    void post(ClusterEvent event);

    /// Waits until all that was posted shows in `latest`.
    void flush();

    /// Never null.
    std::shared_ptr<const ClusterSnapshot> latest() const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace henge
