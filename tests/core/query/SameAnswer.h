#pragma once

#include <algorithm>
#include <cmath>

#include "core/base/Json.h"

namespace henge {

/// As Druid's answers are compared: reals within 1e-9, and the keys of an object in any order.
inline bool isSameAnswer(const Json& expected, const Json& actual) {
    if (expected.isObject() && actual.isObject()) {
        return expected.asObject().size() == actual.asObject().size() &&
               std::ranges::all_of(expected.asObject(), [&](const auto& member) {
                   return isSameAnswer(member.second, actual[member.first]);
               });
    }
    if (expected.isArray() && actual.isArray())
        return std::ranges::equal(expected.asArray(), actual.asArray(), isSameAnswer);
    if (!expected.isNumber() || !actual.isNumber() || expected.isInteger() || actual.isInteger())
        return expected == actual;
    return std::abs(expected.asDouble() - actual.asDouble()) <= 1e-9 * std::abs(expected.asDouble());
}

}  // namespace henge
