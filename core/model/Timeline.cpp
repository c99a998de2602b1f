#include "core/model/Timeline.h"

#include <algorithm>
#include <queue>
#include <tuple>

namespace henge {

namespace {

/// All partitions of one interval and version.
struct PartitionSet {
    size_t begin;
    size_t end;
    Interval interval;
    Name version;
    bool isComplete;

    bool operator<(const PartitionSet& other) const {
        return std::tie(isComplete, version, other.begin) < std::tie(other.isComplete, other.version, begin);
    }
};

std::vector<PartitionSet> partitionSets(std::span<const SegmentSummary> segments) {
    std::vector<PartitionSet> sets;
    for (size_t begin = 0, end = 0; begin < segments.size(); begin = end) {
        const SegmentId& first = segments[begin].id;
        while (end < segments.size() && segments[end].id.interval == first.interval &&
               segments[end].id.version == first.version) {
            ++end;
        }
        // Partitions are sorted and distinct, so the last core partition is in its place only if all are there.
        const size_t numCore = segments[begin].numCorePartitions;
        const bool isComplete = numCore == 0 || (numCore <= end - begin &&
                                                 segments[begin + numCore - 1].id.partition + size_t{1} == numCore);
        sets.push_back({begin, end, first.interval, first.version, isComplete});
    }
    return sets;
}

}  // namespace

std::vector<VisiblePart> visibleParts(std::span<const SegmentSummary> segments, IncompleteVersions incomplete) {
    std::vector<PartitionSet> sets = partitionSets(segments);
    if (incomplete == IncompleteVersions::kHidden) std::erase_if(sets, [](const auto& set) { return !set.isComplete; });

    std::vector<VisiblePart> parts;
    std::priority_queue<PartitionSet> active;
    Millis time = 0;
    for (size_t next = 0; next < sets.size() || !active.empty();) {
        if (active.empty()) time = sets[next].interval.start;
        while (next < sets.size() && sets[next].interval.start <= time) active.push(sets[next++]);
        while (!active.empty() && active.top().interval.end <= time) active.pop();
        if (active.empty()) continue;

        const PartitionSet& winner = active.top();
        const Millis until = std::min(winner.interval.end, next < sets.size() ? sets[next].interval.start : INT64_MAX);
        const bool goesOn = !parts.empty() && parts.back().segment == winner.end - 1;
        for (size_t segment = winner.begin; segment < winner.end; ++segment) {
            if (goesOn) {
                parts[parts.size() - (winner.end - segment)].interval.end = until;
            } else {
                parts.push_back({segment, {time, until}});
            }
        }
        time = until;
    }
    return parts;
}

}  // namespace henge
