#pragma once

#include <optional>
#include <utility>

#include "core/base/Json.h"

namespace henge {

/// What is not known is printed as null, so that a script cannot take it for zero.
inline Json orNull(bool isKnown, Json value) { return isKnown ? std::move(value) : Json(); }

template <class Value>
Json orNull(const std::optional<Value>& value) {
    return value ? Json(*value) : Json();
}

}  // namespace henge
