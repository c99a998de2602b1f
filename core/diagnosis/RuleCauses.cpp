#include "core/diagnosis/RuleCauses.h"

#include <algorithm>
#include "core/base/TypedTime.h"
#include "core/diagnosis/Sentences.h"

namespace henge {

namespace {

using enum CauseKind;
using enum Certainty;

std::vector<Offer> editRules(const SegmentId& id) { return {{"Edit the rules", EditRules{id.dataSource}}}; }

}  // namespace

std::optional<Cause> ruleCause(const PlacementModel& model, const RuleChain& chain, const PlacedRule* match,
                               const SegmentId& id) {
    const std::string range = formatRange(id.interval) + " UTC";
    if (!match) {
        return Cause{
            kNoMatchingRule, kDerived,
            fmt::format(
                "No rule of {} and no default covers {}, so the segment is neither loaded nor dropped. {}",
                quoted(id.dataSource), range,
                chain.rules().empty()
                    ? "There are no rules at all."
                    : "Tried: " + listOf(chain.rules(), [](const PlacedRule& rule) { return rule.title(); }) + "."),
            "End the default rules with loadForever or dropForever, or add a rule for this time.", editRules(id)};
    }
    const std::string first =
        fmt::format("The first rule of {} that matches {} is {}", quoted(id.dataSource), range, match->title());
    if (match->rule->effect == Rule::Effect::kDrop) {
        return Cause{kDroppedByRule, kDerived, first + ", and a drop rule marks a segment unused.",
                     "Change the rules, and then mark the segment used: a change of rules alone restores nothing.",
                     editRules(id)};
    }
    if (match->rule->effect == Rule::Effect::kUnknown || model.demandOf(*match).numCopies() > 0) return std::nullopt;
    if (match->rule->effect == Rule::Effect::kBroadcast) {
        return Cause{model.fleet().tiers.empty() ? kTierHasNoServers : kServersDecommissioning, kDerived,
                     first + ", which wants a copy on every Historical that is not decommissioning, and there is none.",
                     "Start a Historical, or take one out of decommissioningNodes."};
    }
    return Cause{
        kZeroReplicas, kDerived,
        first + ", and its tieredReplicants ask for no copy. Only a query from deep storage can read the segment.",
        "Add replicas to that rule, unless that is meant.", editRules(id)};
}

std::optional<Cause> partialLoadCause(const Demand& demand, const SegmentId& id, int32_t numStatedCopies) {
    if (!demand.rule->rule->isPartial || numStatedCopies == demand.numCopies()) return std::nullopt;
    return Cause{kPartialLoad, kSuspected,
                 fmt::format("{} covers the segment and asks for {}, but the Coordinator wants {}. Its matcher seems "
                             "not to apply, so a later rule decides.",
                             capitalized(demand.rule->title()), countOf(demand.numCopies(), "copy"),
                             numStatedCopies <= 0 ? "none" : formatCount(numStatedCopies)),
                 "Correct the rule's matcher, or its onCannotMatch.", editRules(id)};
}

std::optional<Cause> unexpectedRuleNote(const RuleChain& chain, const PlacedRule& match, const SegmentId& id,
                                        Millis now) {
    const auto note = [&](const std::string& evidence, std::string fix) {
        return Cause{kUnexpectedRule, kDerived, capitalized(evidence), std::move(fix), editRules(id)};
    };
    for (const PlacedRule& other : chain.rules()) {
        const bool isEarlier = &other < &match;
        if (isEarlier && other.window.overlaps(id.interval) && other.rule->effect == Rule::Effect::kDrop)
            return note(fmt::format("{} covers only part of the segment, and a drop rule needs all of it, so {} wins.",
                                    other.title(), match.title()),
                        "Align the drop rule with the segments' intervals.");
        if (!isEarlier && &other != &match && !other.isDefault && match.rule->range == Rule::Range::kForever &&
            other.rule->matches(id.interval, other.window))
            return note(fmt::format("{} would match too, but {} comes first and matches everything.", other.title(),
                                    match.title()),
                        "Put the narrower rule first.");
    }
    if (match.isDefault && !chain.rules().front().isDefault)
        return note(fmt::format("none of the rules of {} matches, so {} wins.", quoted(id.dataSource), match.title()),
                    "If that is not meant, end the datasource's rules with loadForever or dropForever.");
    const bool isWide = id.interval.end - id.interval.start > now - match.window.start;
    if (match.rule->range == Rule::Range::kPeriod && match.rule->effect == Rule::Effect::kLoad && isWide &&
        id.interval.start < match.window.start)
        return note(
            fmt::format("the segment is wider than the period of {}, and a load rule wins as long as the two overlap.",
                        match.title()),
            "Use narrower segments, or a longer period.");
    return std::nullopt;
}

std::optional<Cause> awaitingTierNote(const PlacementModel& model, std::span<const Name> holders, const Demand& demand,
                                      const Shortfall& shortfall) {
    std::set<Name> tiers;
    for (const Name holder : holders) {
        const Historical* server = model.server(holder);
        if (server && !demand.copiesByTier.contains(server->tier)) tiers.insert(server->tier);
    }
    // The Coordinator keeps as many as the wanted tiers have servers for.
    if (tiers.empty() || shortfall.numServers == 0) return std::nullopt;
    return Cause{kAwaitingNewTier,
                 kDerived,
                 fmt::format("The rule asks for no copy in {}, but the Coordinator keeps them there until the tier {} "
                             "has loaded its own.",
                             listOf(tiers, [](Name tier) { return quoted(tier); }), quoted(shortfall.tier)),
                 fmt::format("Clear what keeps the tier {} from loading.", quoted(shortfall.tier)),
                 {},
                 shortfall.tier};
}

}  // namespace henge
