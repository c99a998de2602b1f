#pragma once

#include <functional>
#include <string_view>

#include "core/base/Json.h"

namespace henge {

inline constexpr size_t kMaxJsonDepth = 200;

/// All of these skip a byte-order mark, and throw kMalformedJson with the line and column of the fault.
Json parseJson(std::string_view text);

/// Also takes what people type: comments and trailing commas.
Json parseTypedJson(std::string_view text);

/// Hands over the elements of a top-level array one by one, so that a long list is never a tree.
void forEachJsonElement(std::string_view text, const std::function<void(const Json&)>& visit);

class ValueWriter;

/// Puts JSON text into another encoding, with no tree between them.
void replayJson(std::string_view text, ValueWriter& writer);

}  // namespace henge
