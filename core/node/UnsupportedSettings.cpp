#include "core/node/UnsupportedSettings.h"

#include <fmt/format.h>
#include <vector>
#include "core/base/Result.h"

namespace henge {

namespace {

struct FixedFlag {
    std::string_view key;
    bool supportedValue;
    std::string_view reason;
};

constexpr std::string_view kSqlNulls = "Henge has only SQL-compatible nulls and booleans";
constexpr std::string_view kOtherAnswers = "Henge would answer otherwise than Druid";
constexpr std::string_view kNoTls = "Henge's node has no TLS";

constexpr FixedFlag kFixedFlags[] = {
    {"druid.generic.useDefaultValueForNull", false, kSqlNulls},
    {"druid.generic.useThreeValueLogicForNativeFilters", true, kSqlNulls},
    {"druid.generic.ignoreNullsForStringCardinality", false, kSqlNulls},
    {"druid.expressions.useStrictBooleans", true, kSqlNulls},
    {"druid.expressions.processArraysAsMultiValueStrings", false, kOtherAnswers},
    {"druid.expressions.homogenizeNullMultiValueStringArrays", false, kOtherAnswers},
    {"druid.query.scan.legacy", false, kOtherAnswers},
    {"druid.query.groupBy.forcePushDownLimit", false, kOtherAnswers},
    {"druid.segmentCache.virtualStorage", false, "Henge loads a segment when it is assigned, not when it is queried"},
    {"druid.enableTlsPort", false, kNoTls},
    {"druid.enablePlaintextPort", true, kNoTls},
};

struct FixedType {
    std::string_view key;
    std::string_view supportedValue;
    std::string_view reason;
};

constexpr FixedType kFixedTypes[] = {
    {"druid.discovery.type", "curator", "Henge announces itself only in ZooKeeper"},
    {"druid.policy.enforcer.type", "none", "Henge does not enforce row policies"},
};

/// `listKey` names parts whose types stand under `prefix`.
bool namesAGuard(const Properties& properties, std::string_view listKey, std::string_view prefix) {
    const Json names = properties.json(listKey);
    return !names.isNull() && (!names.isArray() || std::ranges::any_of(names.asArray(), [&](const Json& name) {
        return properties.find(fmt::format("{}.{}.type", prefix, name.asString())).value_or(name.asString()) !=
               "allowAll";
    }));
}

}  // namespace

void refuseUnsupportedSettings(const Properties& properties) {
    std::vector<std::string> refusals;
    const auto refuse = [&](std::string_view key, std::string_view reason) {
        refusals.push_back(fmt::format("{}={} is not supported: {}.", key, properties.find(key).value_or(""), reason));
    };
    for (const auto& [key, supportedValue, reason] : kFixedFlags) {
        if (properties.flagOr(key, supportedValue) != supportedValue) refuse(key, reason);
    }
    for (const auto& [key, supportedValue, reason] : kFixedTypes) {
        if (const auto type = properties.find(key); type && *type != supportedValue) refuse(key, reason);
    }
    for (const auto& [key, prefix] : {std::pair("druid.auth.authenticatorChain", "druid.auth.authenticator"),
                                      std::pair("druid.auth.authorizers", "druid.auth.authorizer")}) {
        if (namesAGuard(properties, key, prefix)) refuse(key, "Henge's node would serve this cluster's data to anyone");
    }
    if (!refusals.empty()) fail(ErrorCode::kUnsupported, "{}", fmt::join(refusals, " "));
}

}  // namespace henge
