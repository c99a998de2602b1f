#include "core/model/Rule.h"

#include <array>
#include "core/base/Result.h"
#include "core/base/Units.h"

namespace henge {

namespace {

using Effect = Rule::Effect;
using Range = Rule::Range;

void readType(std::string_view type, Rule& rule) {
    constexpr std::array<std::pair<std::string_view, Effect>, 4> kEffects{{{"load", Effect::kLoad},
                                                                           {"loadPartial", Effect::kLoad},
                                                                           {"drop", Effect::kDrop},
                                                                           {"broadcast", Effect::kBroadcast}}};
    constexpr std::array<std::pair<std::string_view, Range>, 3> kRanges{
        {{"Forever", Range::kForever}, {"ByInterval", Range::kInterval}, {"ByPeriod", Range::kPeriod}}};
    for (const auto& [prefix, effect] : kEffects) {
        for (const auto& [suffix, range] : kRanges) {
            if (!type.starts_with(prefix) || type.substr(prefix.size()) != suffix) continue;
            rule.effect = effect;
            rule.range = range;
            rule.isPartial = prefix == "loadPartial";
        }
    }
    if (type == "dropBeforeByPeriod") {
        rule.effect = Effect::kDrop;
        rule.range = Range::kBeforePeriod;
    }
}

std::map<Name, int32_t> readCopies(const Json& rule) {
    std::map<Name, int32_t> copies;
    if (!rule.has("tieredReplicants") && rule.flagOr("useDefaultTierForNull", true)) copies[Name("_default_tier")] = 2;
    for (const auto& member : rule["tieredReplicants"].asObject()) {
        const int64_t count = rule["tieredReplicants"].integer(member.first);
        if (count < 0 || count > INT32_MAX)
            fail(ErrorCode::kInvalidInput, "The tier \"{}\" cannot have {} replicas.", member.first, count);
        copies[Name(member.first)] = static_cast<int32_t>(count);
    }
    return copies;
}

}  // namespace

Rule Rule::fromJson(const Json& json) {
    Rule rule;
    rule.json = json;
    readType(json.text("type"), rule);
    if (rule.range == Range::kInterval) rule.interval = parseInterval(json.text("interval"));
    if (rule.range == Range::kPeriod || rule.range == Range::kBeforePeriod) {
        rule.period = parsePeriod(json.text("period"));
        rule.includesFuture = json.flagOr("includeFuture", true);
    }
    if (rule.effect == Effect::kLoad) rule.copiesByTier = readCopies(json);
    return rule;
}

Interval Rule::windowAt(Millis now) const {
    switch (range) {
        case Range::kInterval: return interval;
        case Range::kPeriod: return {shifted(now, period, -1), includesFuture ? kEternity.end : now};
        case Range::kBeforePeriod: return {kEternity.start, shifted(now, period, -1)};
        case Range::kForever: break;
    }
    return kEternity;
}

std::string Rule::name() const {
    std::string type = json.text("type");
    if (range == Range::kForever) return type;
    if (range == Range::kInterval)
        return fmt::format("{} {}/{}", type, formatBriefTime(interval.start), formatBriefTime(interval.end));
    return fmt::format("{} {}", type, json.text("period"));
}

std::vector<Rule> rulesFromJson(const Json& list) {
    std::vector<Rule> rules;
    for (const Json& json : list.asArray()) {
        Result<Rule> rule = attempt([&] { return Rule::fromJson(json); });
        if (!rule) fail(ErrorCode::kInvalidInput, "Rule {}: {}", rules.size() + 1, rule.error().message);
        rules.push_back(std::move(*rule));
    }
    return rules;
}

const std::vector<Rule>& RuleBook::of(Name dataSource) const {
    static const std::vector<Rule> kNone;
    const auto rules = byDataSource.find(dataSource);
    return rules == byDataSource.end() ? kNone : rules->second;
}

}  // namespace henge
