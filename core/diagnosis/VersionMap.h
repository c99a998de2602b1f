#pragma once

#include <algorithm>
#include "core/model/Timeline.h"

namespace henge {

/// The parts of a timeline that overlap `interval`. Its parts are in order, and either equal or disjoint.
template <class Part>
std::span<const Part> overlapping(const std::vector<Part>& parts, const Interval& interval) {
    const auto first =
        std::ranges::partition_point(parts, [&](const Part& each) { return each.interval.end <= interval.start; });
    return {first, std::partition_point(first, parts.end(),
                                        [&](const Part& each) { return each.interval.start < interval.end; })};
}

/// Which of some segments of one datasource win at each time.
class VersionMap {
public:
    /// They must be sorted by id.
    explicit VersionMap(std::vector<SegmentSummary> segments)
        : segments_(std::move(segments)), parts_(visibleParts(segments_, IncompleteVersions::kHidden)) {}

    /// The winners of a higher version, if they cover the segment wholly.
    std::vector<const SegmentSummary*> replacementsOf(const SegmentId& id) const;

private:
    std::vector<SegmentSummary> segments_;
    std::vector<VisiblePart> parts_;
};

}  // namespace henge
