#pragma once

#include <array>
#include <span>
#include <string>
#include <string_view>

namespace henge {

// Picks a few members out of JSON text without building a tree. It checks only that quotes and brackets close, and
// throws kMalformedJson where they do not.

/// Removes the value at the start of `text`, and the spaces before it, and returns the value's own text.
std::string_view takeJsonValue(std::string_view& text);

void skimMembersInto(std::string_view object, std::span<const std::string_view> keys,
                     std::span<std::string_view> values);

/// The text of each key's value. It is empty where the key is absent, or `object` is another kind of value.
template <class... Keys>
std::array<std::string_view, sizeof...(Keys)> skimMembers(std::string_view object, const Keys&... keys) {
    std::array<std::string_view, sizeof...(Keys)> values;
    skimMembersInto(object, std::array{std::string_view(keys)...}, values);
    return values;
}

/// A string's content, nothing for null, and any other value as it is.
std::string unquotedJson(std::string_view value);

}  // namespace henge
