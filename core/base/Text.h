#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace henge {

/// Orders UTF-8 text as Java orders strings: by UTF-16 unit, which puts U+1F600 before U+E000.
int compareAsJava(std::string_view left, std::string_view right);

/// String.length(): the number of UTF-16 units.
size_t javaLength(std::string_view text);

/// The longest start of `text` that has whole characters and at most `maxBytes`.
std::string_view prefixOfBytes(std::string_view text, size_t maxBytes);

/// Cuts long text, and marks the cut with an ellipsis.
std::string shortened(std::string_view text, size_t maxBytes);

/// Spells out control characters, so that foreign text cannot steer a terminal or forge a line of a log.
std::string printable(std::string_view text);

std::string asciiLower(std::string_view text);
std::string_view trimmed(std::string_view text);
std::vector<std::string_view> split(std::string_view text, char separator);

}  // namespace henge
