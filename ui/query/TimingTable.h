#pragma once

#include "core/model/QueryProfile.h"
#include "ui/widgets/ListTable.h"

namespace henge {

struct TimingLine {
    /// A stage's name, or a segment's id.
    std::string name;
    std::optional<SegmentId> segment;
    double startMillis = 0;
    double millis = 0;
    /// Of all stages, or of the work on all segments.
    double share = 0;
};

ListTable<TimingLine>* makeStageTable();

/// The stages in their order, and then the segments, the slowest first.
std::vector<TimingLine> timingLinesOf(const QueryProfile& profile);

}  // namespace henge
