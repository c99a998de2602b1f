#pragma once

#include "core/model/ClusterSnapshot.h"

namespace henge {

/// Copies that went from one Historical to another.
struct SegmentFlow {
    Name from;
    Name to;
    Holding moved;
    Millis lastAt = 0;
};

/// Druid does not announce a move. It shows as a drop within this time of the segment's load on another server.
inline constexpr Millis kLongestMove = 5 * kMinute;

/// The moves in `activity` that ended at `since` or later, the latest flow first.
std::vector<SegmentFlow> flowsSince(const std::vector<Activity>& activity, Millis since);

}  // namespace henge
