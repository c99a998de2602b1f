#pragma once

#include "core/operations/Connection.h"

namespace henge {

struct UnusedSegmentList {
    static constexpr size_t kCapacity = 200'000;

    /// Sorted by id.
    std::vector<SegmentSummary> segments;
    /// Empty if it is whole; otherwise sentences that say what it lacks.
    std::string gaps;
};

/// Of one datasource, or of all. Each call costs the Coordinator a query of its database, so it asks for one datasource
/// at a time, and nothing should repeat it unasked. Blocks.
Result<UnusedSegmentList> listUnusedSegments(Connection& connection, std::optional<Name> dataSource,
                                             const std::stop_token& stop);

/// The snapshot with a row for each of `unused` that it lacks.
std::shared_ptr<const ClusterSnapshot> withUnusedSegments(const ClusterSnapshot& snapshot,
                                                          const std::vector<SegmentSummary>& unused);

}  // namespace henge
