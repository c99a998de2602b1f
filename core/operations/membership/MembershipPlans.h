#pragma once

#include "core/operations/actions/Planning.h"
#include "core/operations/membership/LocalMember.h"

namespace henge {

// The inside of ActionPath. These only read, block, and throw.

/// Fills in the terms that are left open.
Plan planJoin(Planner& planner, const LocalMember& member, MemberTerms terms);

/// Warns if this machine has joined, and `rules` load on it.
void judgeRulesNamingMember(const LocalMember& member, const std::vector<Rule>& rules, Plan& plan);

/// Asks nobody, so that leaving works at once when the network is gone.
Plan planLeave(const ClusterSnapshot& cluster, const LocalMember& member);

/// Whether a segment that was cached at an earlier time may be announced. One that is no longer used, or that came
/// from another cluster at the same address, could hide real data.
bool isStillUsed(const ClusterSnapshot& cluster, const SegmentId& id);

}  // namespace henge
