#pragma once

#include "core/diagnosis/Report.h"

namespace henge {

// The shapes that `explain --json` and `doctor --json` promise.

Json jsonOf(const Explanation& explanation, const OfferText& command);
Json jsonOf(const RangeExplanation& range, const OfferText& command);
Json jsonOf(const Finding& finding, const OfferText& command);

}  // namespace henge
