#pragma once

#include "core/diagnosis/Explanation.h"
#include "core/diagnosis/LoadCauses.h"

namespace henge {

/// `readings` are those of one id, the likeliest first; there must be one.
Explanation explain(Inquiry& inquiry, const std::vector<SegmentId>& readings, const ProbeOutcomes& probes);

RangeExplanation explain(Inquiry& inquiry, Name dataSource, const Interval& interval, const ProbeOutcomes& probes);

}  // namespace henge
