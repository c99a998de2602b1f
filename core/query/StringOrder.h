#pragma once

#include <string_view>

#include "core/base/Json.h"

namespace henge {

/// The ways in which a query can order text.
enum class StringOrder : uint8_t { kLexicographic, kNumeric, kStrlen };

/// A name, or an object with a "type". Null means lexicographic.
StringOrder parseStringOrder(const Json& json);

int compareStrings(StringOrder order, std::string_view left, std::string_view right);

}  // namespace henge
