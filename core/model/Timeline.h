#pragma once

#include <span>
#include <vector>

#include "core/model/SegmentDescriptor.h"

namespace henge {

enum class IncompleteVersions : uint8_t {
    /// As in Druid: a version that lacks a core partition answers nothing.
    kHidden,
    /// For someone who opened one partition of many: it answers wherever no complete version does.
    kShownInGaps,
};

struct VisiblePart {
    /// A position in the list of segments that was given.
    size_t segment;
    Interval interval;
};

/// The parts of one datasource's segments that answer queries, in order of time and partition. A segment that is
/// not listed is wholly overshadowed, or belongs to an incomplete version. `segments` must be sorted by id.
std::vector<VisiblePart> visibleParts(std::span<const SegmentSummary> segments, IncompleteVersions incomplete);

}  // namespace henge
