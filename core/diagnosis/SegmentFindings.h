#pragma once

#include "core/diagnosis/CoordinatorCauses.h"
#include "core/diagnosis/FindingList.h"

namespace henge {

/// Finds the cause for every used segment that lacks a copy or a route. Segments that stand alike towards the
/// placement model are explained once, so the time goes into one pass over the rows.
void findInSegments(PlacementModel& model, const CoordinatorState& coordinator, std::optional<Name> onlyDataSource,
                    FindingList& findings);

}  // namespace henge
