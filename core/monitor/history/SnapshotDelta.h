#pragma once

#include <array>
#include <functional>
#include "core/monitor/SegmentLedger.h"

namespace henge {

/// Calls `visit(old, new)` for each row that differs, in order of id; one of the two may be null. Shared chunks are
/// skipped unread.
void forEachChangedRow(const SegmentTable& before, const SegmentTable& after,
                       const std::function<void(const SegmentRow*, const SegmentRow*)>& visit);

/// All of a snapshot but its segments, as lists of encoded records: its parts' freshness, the servers, their
/// inventories' freshness, the queue, the activity and the samples.
using EncodedLists = std::array<std::vector<std::string>, 6>;

/// Turns a series of snapshots into frames that hold only what changed. The first snapshot's frames hold all of it.
class SnapshotDiffer {
public:
    /// A large change gives many frames, so that it is never in memory at once. No change gives none.
    void advance(std::shared_ptr<const ClusterSnapshot> snapshot, const std::function<void(std::string_view)>& emit);

private:
    std::shared_ptr<const ClusterSnapshot> last_ = std::make_shared<ClusterSnapshot>();
    EncodedLists lists_;
};

/// The way back from frames. Throws kCorrupt.
class SnapshotPatcher {
public:
    void apply(std::string_view frame);
    ClusterSnapshot finish();

private:
    SegmentLedger ledger_{MetadataStore::kPresent};
    EncodedLists lists_;
};

}  // namespace henge
