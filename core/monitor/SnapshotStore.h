#pragma once

#include <memory>

#include "core/model/ClusterEvent.h"

namespace henge {

/// Folds events into snapshots, on a thread of its own. Any thread may call, and only `flush` and `settled` block.
class SnapshotStore {
public:
    explicit SnapshotStore(MetadataStore metadataStore = MetadataStore::kPresent);
    ~SnapshotStore();

    /// Events take effect in order. Those that arrive together give one new snapshot.
    void post(ClusterEvent event);

    /// Waits until all that was posted shows in `latest`.
    void flush();

    /// Never null.
    std::shared_ptr<const ClusterSnapshot> latest() const;

    /// Waits for a snapshot that `isSettled`.
    std::shared_ptr<const ClusterSnapshot> settled() const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace henge
