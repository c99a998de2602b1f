#pragma once

#include "core/diagnosis/Doctor.h"
#include "core/diagnosis/Explanation.h"

namespace henge {

// The shapes that `explain --json` and `doctor --json` promise. `connection` is as for `commandOf`.

Json jsonOf(const Explanation& explanation, const std::string& connection);
Json jsonOf(const RangeExplanation& range, const std::string& connection);
Json jsonOf(const Finding& finding, const std::string& connection);

}  // namespace henge
