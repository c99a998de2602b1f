#include "core/operations/actions/SameRules.h"

#include <algorithm>
#include <array>
#include "core/model/Rule.h"

namespace henge {

namespace {

constexpr std::array<std::string_view, 5> kKnownMembers{"interval", "period", "includeFuture", "tieredReplicants",
                                                        "useDefaultTierForNull"};

/// Without regard to the order of members.
bool isSame(const Json& left, const Json& right) {
    if (left.isArray() && right.isArray()) return std::ranges::equal(left.asArray(), right.asArray(), isSame);
    if (!left.isObject() || !right.isObject()) return left == right;
    return std::ranges::all_of(left.asObject(),
                               [&](const auto& member) { return isSame(member.second, right[member.first]); }) &&
           std::ranges::all_of(right.asObject(),
                               [&](const auto& member) { return left.has(member.first) || member.second.isNull(); });
}

bool isSameRule(const Rule& left, const Rule& right, bool allowsAbsent) {
    if (std::tie(left.interval, left.period, left.includesFuture, left.copiesByTier) !=
        std::tie(right.interval, right.period, right.includesFuture, right.copiesByTier)) {
        return false;
    }
    const auto agrees = [&](const auto& member) {
        const std::string& key = member.first;
        const bool isUnknownType = left.effect == Rule::Effect::kUnknown;
        // Only Druid knows how it spells the times of a type that Henge does not know.
        if ((!isUnknownType || allowsAbsent) && std::ranges::find(kKnownMembers, key) != kKnownMembers.end())
            return true;
        return isSame(left.json[key], right.json[key]) ||
               (allowsAbsent && !(left.json.has(key) && right.json.has(key)));
    };
    return std::ranges::all_of(left.json.asObject(), agrees) && std::ranges::all_of(right.json.asObject(), agrees);
}

bool compare(const Json& left, const Json& right, bool allowsAbsent) {
    return std::ranges::equal(rulesFromJson(left), rulesFromJson(right),
                              [&](const Rule& one, const Rule& other) { return isSameRule(one, other, allowsAbsent); });
}

}  // namespace

bool areSameRules(const Json& left, const Json& right) { return compare(left, right, false); }

bool areRulesStoredAs(const Json& sent, const Json& stored) { return compare(sent, stored, true); }

}  // namespace henge
