#pragma once

#include "core/diagnosis/LoadCauses.h"
#include "core/operations/Connection.h"

namespace henge {

using ProbeTargets = std::vector<std::pair<SegmentId, Name>>;

/// Repeats the Coordinator's order to load each segment on each server, with the published record unchanged, and
/// waits up to kProbePatience for the outcomes. The targets must come from an explanation's `probeTargets`.
ProbeOutcomes probeLoads(Connection& connection, const ProbeTargets& targets, const std::stop_token& stop);

}  // namespace henge
