#include "core/diagnosis/VersionMap.h"

namespace henge {

std::vector<const SegmentSummary*> VersionMap::replacementsOf(const SegmentId& id) const {
    std::vector<const SegmentSummary*> replacements;
    Millis coveredUntil = id.interval.start;
    for (const VisiblePart& part : overlapping(parts_, id.interval)) {
        const SegmentSummary& winner = segments_[part.segment];
        if (part.interval.start > coveredUntil || winner.id.version <= id.version) return {};
        coveredUntil = part.interval.end;
        replacements.push_back(&winner);
    }
    if (coveredUntil < id.interval.end) replacements.clear();
    return replacements;
}

}  // namespace henge
