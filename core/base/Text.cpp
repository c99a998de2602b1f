#include "core/base/Text.h"

#include <absl/strings/ascii.h>
#include <fmt/core.h>

#include <algorithm>
#include <ranges>

#include "core/base/Numbers.h"

namespace henge {

namespace {

bool continuesCharacter(char byte) { return (byte & 0xC0) == 0x80; }

}  // namespace

int compareAsJava(std::string_view left, std::string_view right) {
    const auto [leftAt, rightAt] = std::ranges::mismatch(left, right);
    if (leftAt == left.end() || rightAt == right.end()) return threeWay(left.size(), right.size());
    // EE and EF lead U+E000 to U+FFFF, which UTF-16 puts after the surrogate pairs that F0 to F4 lead.
    const auto rank = [](unsigned char byte) { return byte == 0xEE || byte == 0xEF ? byte + 0x100 : byte; };
    return threeWay(rank(*leftAt), rank(*rightAt));
}

size_t javaLength(std::string_view text) {
    size_t length = 0;
    for (const char byte : text) {
        if (!continuesCharacter(byte)) length += static_cast<unsigned char>(byte) >= 0xF0 ? 2 : 1;
    }
    return length;
}

std::string_view prefixOfBytes(std::string_view text, size_t maxBytes) {
    if (text.size() <= maxBytes) return text;
    while (maxBytes > 0 && continuesCharacter(text[maxBytes])) --maxBytes;
    return text.substr(0, maxBytes);
}

std::string shortened(std::string_view text, size_t maxBytes) {
    return std::string(prefixOfBytes(text, maxBytes)) + (text.size() > maxBytes ? "…" : "");
}

std::string printable(std::string_view text) {
    std::string result;
    for (size_t i = 0; i < text.size(); ++i) {
        auto byte = static_cast<unsigned char>(text[i]);
        const bool isC1Control = byte == 0xC2 && i + 1 < text.size() && (text[i + 1] & 0xE0) == 0x80;
        if (isC1Control) byte = static_cast<unsigned char>(text[++i]);
        if (isC1Control || byte < 0x20 || byte == 0x7F) {
            result += fmt::format("\\x{:02x}", byte);
        } else {
            result += text[i];
        }
    }
    return result;
}

std::string asciiLower(std::string_view text) { return absl::AsciiStrToLower({text.data(), text.size()}); }

std::string_view trimmed(std::string_view text) {
    const absl::string_view inner = absl::StripAsciiWhitespace({text.data(), text.size()});
    return {inner.data(), inner.size()};
}

std::vector<std::string_view> split(std::string_view text, char separator) {
    std::vector<std::string_view> parts;
    for (const auto part : std::views::split(text, separator)) parts.emplace_back(part.begin(), part.end());
    return parts;
}

}  // namespace henge
