#include "core/diagnosis/forecast/RuleReview.h"

#include "core/base/Nearest.h"
#include "core/base/Units.h"
#include "core/diagnosis/forecast/RuleTimeline.h"
#include "core/diagnosis/forecast/TypedRules.h"

namespace henge {

namespace {

using Effect = Rule::Effect;

std::string suggestion(std::string_view typed, const std::vector<std::string>& names) {
    const std::optional<std::string> nearest = nearestName(typed, names);
    return nearest ? fmt::format(" Did you mean \"{}\"?", *nearest) : "";
}

/// Whether the rules before `rules[index]` match every segment that it matches.
bool isShadowed(const std::vector<PlacedRule>& rules, size_t index) {
    const PlacedRule& late = rules[index];
    std::vector<Interval> overlapping;
    for (const PlacedRule& early : std::span(rules).first(index)) {
        if (early.rule->effect == Effect::kUnknown || early.rule->isPartial) continue;
        // A drop rule lets a wide segment pass, which only another drop rule would not take either.
        if (early.rule->effect != Effect::kDrop || early.window == kEternity) overlapping.push_back(early.window);
        if (late.rule->effect == Effect::kDrop && early.window.contains(late.window)) return true;
    }
    return std::ranges::any_of(condensed(overlapping),
                               [&](const Interval& each) { return each.contains(late.window); });
}

/// Periods move, and months differ in length: so it looks at each month of a year, and then at ever later dates.
std::vector<RuleChain> chainsToCome(const RuleBook& book, Name dataSource, Millis now) {
    std::vector<RuleChain> chains;
    for (int64_t months = 0; months < 12'000; months += months < 12 ? 1 : months)
        chains.emplace_back(book, dataSource, addMonths(now, months));
    return chains;
}

bool loadsAgain(const RuleChain& before, const RuleChain& after) {
    for (const RuleSpan& old : spansOfTime(before, kEternity)) {
        if (!old.rule || old.rule->rule->effect != Effect::kDrop) continue;
        for (const RuleSpan& span : spansOfTime(after, old.interval)) {
            if (span.rule &&
                (span.rule->rule->effect == Effect::kLoad || span.rule->rule->effect == Effect::kBroadcast))
                return true;
        }
    }
    return false;
}

void reviewTiers(const Rule& rule, size_t number, const Fleet& fleet, std::vector<RuleWarning>& warnings) {
    const std::map<Name, int32_t> wanted = fleet.wantedBy(rule);
    const bool hasServers =
        std::ranges::any_of(wanted, [&](const auto& each) { return fleet.tiers.contains(each.first); });
    if (!rule.json.has("tieredReplicants") && !wanted.empty()) {
        warnings.push_back(
            {number, fmt::format("Rule {} names no tier, which means 2 copies on \"_default_tier\".", number)});
    }
    for (const auto& [tier, count] : wanted) {
        const auto numServers = std::ssize(fleet.tier(tier));
        if (numServers == 0) {
            warnings.push_back(
                {number, fmt::format("Rule {} {}. {}", number,
                                     hasServers ? "cannot be met" : "drops every copy of what it matches",
                                     describeEmptyTier(tier, fleet))});
        } else if (numServers < count) {
            warnings.push_back(
                {number, fmt::format("Rule {} asks for {} on \"{}\", which has {}.", number, countOf(count, "copy"),
                                     tier.str(), countOf(numServers, "server"))});
        }
    }
}

}  // namespace

std::vector<RuleWarning> reviewRules(const RuleBook& before, const RuleBook& after, Name dataSource, const Fleet& fleet,
                                     Millis now) {
    std::vector<RuleWarning> warnings;
    const std::vector<RuleChain> chains = chainsToCome(after, dataSource, now);
    const std::vector<Rule>& rules = after.of(dataSource);
    for (size_t index = 0; index < rules.size(); ++index) {
        const size_t number = index + 1;
        if (std::ranges::all_of(chains, [&](const RuleChain& chain) { return isShadowed(chain.rules(), index); })) {
            warnings.push_back({number, fmt::format("Rule {} ({}) can never win: earlier rules match all that it does.",
                                                    number, rules[index].name())});
        } else if (rules[index].effect == Effect::kLoad) {
            reviewTiers(rules[index], number, fleet, warnings);
        } else if (rules[index].effect == Effect::kUnknown) {
            const std::string type = rules[index].json.text("type");
            warnings.push_back({number, fmt::format("Rule {} has the unknown type \"{}\".{}", number, type,
                                                    suggestion(type, kRuleTypes))});
        }
    }
    if (std::ranges::any_of(spansOfTime(chains.front(), kEternity), [](const RuleSpan& span) { return !span.rule; })) {
        warnings.push_back({.text =
                                "Some times match no rule. Segments there keep the copies that they have, and get no "
                                "new ones. End the list with a forever rule."});
    }
    if (loadsAgain(RuleChain(before, dataSource, now), chains.front())) {
        warnings.push_back({.text =
                                "These rules load times that the present ones drop. Segments that are already unused "
                                "stay so until you mark them used."});
    }
    return warnings;
}

std::optional<std::string> describeIfEmpty(Name dataSource, const ClusterSnapshot& snapshot) {
    std::vector<std::string> names;
    for (const DataSourceSummary& each : snapshot.dataSources) {
        if (each.name == dataSource) return std::nullopt;
        names.push_back(each.name.str());
    }
    return fmt::format("The datasource \"{}\" has no used or served segment.{}", dataSource.str(),
                       suggestion(dataSource.str(), names));
}

std::string describeEmptyTier(Name tier, const Fleet& fleet) {
    if (fleet.tiers.contains(tier)) return fmt::format("The tier \"{}\" loses all its servers.", tier.str());
    std::vector<std::string> names;
    names.reserve(fleet.tiers.size());
    for (const auto& [name, servers] : fleet.tiers) names.push_back(name.str());
    return fmt::format("The tier \"{}\" has no servers.{}", tier.str(), suggestion(tier.str(), names));
}

}  // namespace henge
