#include "core/diagnosis/forecast/TypedRules.h"

#include "core/base/JsonParser.h"
#include "core/base/Nearest.h"
#include "core/base/Result.h"
#include "core/base/Units.h"

namespace henge {

namespace {

using Names = std::vector<std::string>;

const Names kMembers{"type", "period", "includeFuture", "interval", "tieredReplicants", "useDefaultTierForNull"};

bool takes(const Rule& rule, std::string_view member) {
    using enum Rule::Range;
    if (member == "period") return rule.range == kPeriod || rule.range == kBeforePeriod;
    if (member == "includeFuture") return rule.range == kPeriod;
    if (member == "interval") return rule.range == kInterval;
    return member == "type" || rule.effect == Rule::Effect::kLoad;
}

void checkSpelling(const Json& json) {
    for (const auto& [member, value] : json.asObject()) {
        const std::optional<std::string> nearest = nearestName(member, kMembers);
        if (nearest && nearest != member && !json.has(*nearest))
            fail(ErrorCode::kInvalidInput, "Druid would ignore \"{}\". Did you mean \"{}\"?", member, *nearest);
    }
}

void checkMembers(const Rule& rule) {
    const std::string type = rule.json.text("type");
    for (const auto& [member, value] : rule.json.asObject()) {
        if (std::ranges::count(kMembers, member) == 0) {
            // Whatever it is called, it was meant to say where the copies go.
            if (rule.effect == Rule::Effect::kLoad && !rule.isPartial && !rule.json.has("tieredReplicants")) {
                fail(ErrorCode::kInvalidInput,
                     "Druid would ignore \"{}\", and the rule names no tier. Add \"tieredReplicants\".", member);
            }
        } else if (!takes(rule, member) && !value.isNull()) {
            fail(ErrorCode::kInvalidInput, "Druid would ignore \"{}\" in a {} rule. Remove it, or change the type.",
                 member, type);
        }
    }
    for (const auto& [tier, count] : rule.json["tieredReplicants"].asObject()) {
        if (count.isNumber() && count.asDouble() != static_cast<double>(count.asInteger()))
            fail(ErrorCode::kInvalidInput, "The tier \"{}\" cannot have {} replicas.", tier, count.dump());
    }
    if (rule.range == Rule::Range::kInterval && rule.interval.isEmpty())
        fail(ErrorCode::kInvalidInput, "Its interval is empty.");
}

Rule readRule(const Json& json) {
    if (!json.isObject()) fail(ErrorCode::kInvalidInput, "A rule is an object, such as {{\"type\": \"dropForever\"}}.");
    if (!json.has("type")) checkSpelling(json);
    Rule rule = Rule::fromJson(json);
    if (rule.effect == Rule::Effect::kUnknown) return rule;
    checkSpelling(json);
    checkMembers(rule);
    return rule;
}

}  // namespace

std::vector<Rule> parseTypedRules(std::string_view text) {
    Json list = parseTypedJson(text);
    if (list.has("type")) list = Json::Array{list};
    if (!list.isArray()) fail(ErrorCode::kInvalidInput, "Rules are a list, such as [{{\"type\": \"dropForever\"}}].");
    std::vector<Rule> rules;
    for (const Json& json : list.asArray()) {
        Result<Rule> rule = attempt([&] { return readRule(json); });
        if (!rule) fail(ErrorCode::kInvalidInput, "Rule {}: {}", rules.size() + 1, rule.error().message);
        rules.push_back(std::move(*rule));
    }
    return rules;
}

Json jsonOf(const std::vector<Rule>& rules) {
    Json::Array list;
    for (const Rule& rule : rules) list.push_back(rule.json);
    return list;
}

Json retyped(const Json& rule, const std::string& type, Name usualTier, Millis now) {
    const Json usual = Json::Object{
        {"type", type},
        {"period", "P1M"},
        {"includeFuture", true},
        {"interval", formatBriefTime(now / kDay * kDay - 30 * kDay) + "/" + formatBriefTime(now / kDay * kDay)},
        {"tieredReplicants", Json::Object{{usualTier.str(), 1}}}};
    const Rule kind = Rule::fromJson(usual);
    Json result;
    for (const auto& [member, value] : usual.asObject()) {
        if (takes(kind, member)) result.set(member, value);
    }
    for (const auto& [member, value] : rule.asObject()) {
        if (member != "type" && (std::ranges::count(kMembers, member) == 0 || takes(kind, member)))
            result.set(member, value);
    }
    return result;
}

std::string formatRules(const Json& rules) {
    std::string text;
    for (const Json& rule : rules.asArray()) {
        // Druid writes the type last.
        Json::Object members = rule.asObject();
        std::ranges::stable_partition(members, [](const auto& member) { return member.first == "type"; });
        text += (text.empty() ? "[\n  " : ",\n  ") + Json(std::move(members)).dump();
    }
    return text.empty() ? "[]\n" : text + "\n]\n";
}

}  // namespace henge
