#pragma once

#include "core/diagnosis/CoordinatorCauses.h"
#include "core/diagnosis/LoadCauses.h"

namespace henge {

struct MissingCopies {
    /// In the order of CauseKind, without those that hold for the whole cluster.
    std::vector<Cause> causes;
    /// The servers that are being told to load it, and to which a probe may repeat that.
    std::vector<Name> probeTargets;
};

/// Why a segment lacks copies: in each tier that is short, from the Coordinator's view of it to the load itself.
MissingCopies whyMissing(PlacementModel& model, const CoordinatorState& coordinator, const Candidate& candidate,
                         const std::vector<Shortfall>& shortfalls, const ProbeOutcomes& probes);

}  // namespace henge
