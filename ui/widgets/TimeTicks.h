#pragma once

#include <vector>
#include "core/base/Time.h"

namespace henge {

/// Round times in UTC, at most `limit` of them.
std::vector<Millis> ticksIn(const Interval& range, int64_t limit);

}  // namespace henge
