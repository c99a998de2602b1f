#pragma once

#include "core/segment/SegmentWriter.h"

namespace henge {

// One UTC day of an invented web shop. The same arguments give the same rows.

SegmentContents webRequestsOn(Millis day, int numRowsOnWeekday, uint64_t seed);
SegmentContents ordersOn(Millis day, int numRowsOnWeekday, uint64_t seed);

}  // namespace henge
