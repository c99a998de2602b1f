#pragma once

#include "core/diagnosis/Cause.h"
#include "core/diagnosis/CoordinatorCauses.h"

namespace henge {

// What ZooKeeper's folders tell beyond its list of servers.

/// Historicals of `tier` that run, and that the Coordinator cannot find.
std::vector<Cause> undiscoveredServerCauses(PlacementModel& model, const CoordinatorState& coordinator, Name tier);

/// Those that announce segments and have yet to announce themselves.
std::optional<Cause> startingServersNote(Inquiry& inquiry);

/// For queues in ZooKeeper whose listing, at ids of `idLength` bytes, a Java client would refuse.
std::vector<Cause> oversizeQueueCauses(PlacementModel& model, Name tier, size_t idLength);

}  // namespace henge
