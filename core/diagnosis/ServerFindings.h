#pragma once

#include "core/diagnosis/FindingList.h"
#include "core/diagnosis/PlacementModel.h"

namespace henge {

/// Drains that go nowhere, slow moves, and disks that are overfull or uneven.
void findInServers(PlacementModel& model, FindingList& findings);

/// What cannot be seen from here.
void findBlindSpots(const Inquiry& inquiry, FindingList& findings);

}  // namespace henge
