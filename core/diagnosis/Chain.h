#pragma once

#include "core/diagnosis/SegmentWalk.h"

namespace henge {

/// Adds what is drawn to what was found: the chain, and a verdict for each server.
Explanation explanationOf(PlacementModel& model, const CoordinatorState& coordinator, Trail trail);

}  // namespace henge
