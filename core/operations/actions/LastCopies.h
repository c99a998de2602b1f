#pragma once

#include <map>
#include "core/model/ClusterSnapshot.h"
#include "core/operations/actions/Plan.h"

namespace henge {

/// Some servers for each segment, sorted.
using ServersBySegment = std::map<SegmentId, std::vector<Name>>;

/// Adds what queries lose if these copies go. Gives the segments of which no copy is sure to stay, sorted.
std::vector<SegmentId> judgeLoss(const ClusterSnapshot& snapshot, const ServersBySegment& copies, Plan& plan);

}  // namespace henge
