#pragma once

#include "core/diagnosis/Cause.h"
#include "core/diagnosis/PlacementModel.h"

namespace henge {

/// What the rules alone hold against a segment: they drop it, none matches, or the match asks for no copy.
std::optional<Cause> ruleCause(const PlacementModel& model, const RuleChain& chain, const PlacedRule* match,
                               const SegmentId& id);

/// For a segment that lacks copies, if Druid's own count shows that a partial-load rule let it fall through.
std::optional<Cause> partialLoadCause(const Demand& demand, const SegmentId& id, int32_t numStatedCopies);

/// Where the winner is not the rule that a reader of the list would expect.
std::optional<Cause> unexpectedRuleNote(const RuleChain& chain, const PlacedRule& match, const SegmentId& id,
                                        Millis now);

/// For copies outside the wanted tiers, which the Coordinator keeps while those are short.
std::optional<Cause> awaitingTierNote(const PlacementModel& model, std::span<const Name> holders, const Demand& demand,
                                      const Shortfall& shortfall);

}  // namespace henge
