#pragma once

#include "core/diagnosis/RuleChain.h"
#include "core/model/SegmentTable.h"

namespace henge {

struct RuleSpan {
    Interval interval;
    /// In the chain; null if none matches.
    const PlacedRule* rule = nullptr;
};

/// `range`, cut wherever another rule wins for a very short segment.
std::vector<RuleSpan> spansOfTime(const RuleChain& chain, const Interval& range);

}  // namespace henge
