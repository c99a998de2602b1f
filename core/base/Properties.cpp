#include "core/base/Properties.h"

#include <absl/strings/str_replace.h>

#include "core/base/JsonParser.h"
#include "core/base/Numbers.h"
#include "core/base/Placeholders.h"
#include "core/base/Result.h"
#include "core/base/Text.h"

namespace henge {

namespace {

constexpr std::string_view kBlanks = " \t\f";

std::string_view skipBlanks(std::string_view text) {
    return text.substr(std::min(text.find_first_not_of(kBlanks), text.size()));
}

std::string unescaped(std::string_view text) {
    std::string result;
    while (!text.empty()) {
        size_t length = 0;
        while (length < text.size() && text.substr(length).starts_with("\\u")) length += 6;
        if (length > 0) {
            // A run of \u escapes, which may hold surrogate pairs, reads the same in JSON.
            const auto run = attempt([&] { return parseJson(fmt::format("\"{}\"", text.substr(0, length))); });
            if (!run) fail(ErrorCode::kInvalidInput, "\"{}\" is a malformed \\u escape.", text.substr(0, length));
            result += run->asString();
        } else if (text[0] == '\\' && text.size() > 1) {
            const size_t control = std::string_view("tnrf").find(text[1]);
            result += control == std::string_view::npos ? text[1] : "\t\n\r\f"[control];
            length = 2;
        } else {
            result += text[0];
            length = 1;
        }
        text.remove_prefix(std::min(length, text.size()));
    }
    return result;
}

std::pair<std::string, std::string> parseEntry(std::string_view line) {
    size_t end = 0;
    while (end < line.size() && std::string_view("=: \t\f").find(line[end]) == std::string_view::npos) {
        end += line[end] == '\\' ? 2 : 1;
    }
    end = std::min(end, line.size());
    std::string_view value = skipBlanks(line.substr(end));
    if (value.starts_with('=') || value.starts_with(':')) value = skipBlanks(value.substr(1));
    return {unescaped(line.substr(0, end)), unescaped(value)};
}

[[noreturn]] void failSetting(std::string_view key, std::string_view value, std::string_view expected) {
    fail(ErrorCode::kInvalidInput, "{} is \"{}\", but must be {}.", key, value, expected);
}

}  // namespace

void Properties::parse(std::string_view text) {
    if (text.find('\0') != std::string_view::npos) fail(ErrorCode::kInvalidInput, "The text is not UTF-8.");
    if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
    const std::string lines = absl::StrReplaceAll({text.data(), text.size()}, {{"\r\n", "\n"}, {"\r", "\n"}}) + "\n";
    std::string entry;
    for (std::string_view line : split(lines, '\n')) {
        line = skipBlanks(line);
        if (entry.empty() && (line.empty() || line[0] == '#' || line[0] == '!')) continue;
        const size_t numBackslashes = line.size() - (line.find_last_not_of('\\') + 1);
        entry += line.substr(0, line.size() - numBackslashes % 2);
        if (numBackslashes % 2 == 1) continue;
        auto [key, value] = parseEntry(entry);
        set(std::move(key), std::move(value));
        entry.clear();
    }
}

std::optional<std::string> Properties::find(std::string_view key) const {
    const auto found = values_.find(key);
    if (found == values_.end()) return std::nullopt;
    const auto value = attempt([&] { return withPlaceholdersFilled(found->second); });
    if (!value) fail(ErrorCode::kInvalidInput, "{} is wrong. {}", key, value.error().message);
    return trimmed(*value).empty() ? std::nullopt : std::optional(std::string(trimmed(*value)));
}

int64_t Properties::integerOr(std::string_view key, int64_t fallback, int64_t low, int64_t high) const {
    const auto text = find(key);
    if (!text) return fallback;
    const auto value = parseLong(*text);
    if (!value || *value < low || *value > high) {
        failSetting(key, *text, fmt::format("a whole number from {} to {}", low, high));
    }
    return *value;
}

int64_t Properties::bytesOr(std::string_view key, int64_t fallback) const {
    const auto text = find(key);
    if (!text) return fallback;
    const auto value = parseByteSize(*text);
    if (!value) failSetting(key, *text, "a size such as 500m, 20g or 2GiB");
    return *value;
}

bool Properties::flagOr(std::string_view key, bool fallback) const {
    const auto text = find(key);
    if (!text) return fallback;
    const std::string word = asciiLower(*text);
    if (word != "true" && word != "false") failSetting(key, *text, "true or false");
    return word == "true";
}

Millis Properties::periodOr(std::string_view key, Millis fallback) const {
    const auto text = find(key);
    if (!text) return fallback;
    const Millis start = now();
    // Jackson reads a bare number as milliseconds.
    const auto length =
        attempt([&] { return parseLong(*text) ? *parseLong(*text) : shifted(start, parsePeriod(*text), 1) - start; });
    if (!length || *length < 0) failSetting(key, *text, "a period such as PT30S or P1D");
    return *length;
}

Json Properties::json(std::string_view key) const {
    const auto text = find(key);
    auto value = attempt([&] { return text ? parseTypedJson(*text) : Json(); });
    if (!value) fail(ErrorCode::kInvalidInput, "{} is wrong. {}", key, value.error().message);
    return std::move(*value);
}

std::map<std::string, std::string> Properties::withPrefix(std::string_view prefix) const {
    std::map<std::string, std::string> entries;
    for (auto entry = values_.lower_bound(prefix); entry != values_.end() && entry->first.starts_with(prefix);
         ++entry) {
        if (auto value = find(entry->first)) entries.emplace(entry->first, std::move(*value));
    }
    return entries;
}

std::optional<int64_t> parseByteSize(std::string_view text) {
    const std::string size = asciiLower(trimmed(text));
    const size_t numDigits = std::min(size.find_first_not_of("0123456789"), size.size());
    auto value = parseLong(std::string_view(size).substr(0, numDigits));
    const std::string_view unit = std::string_view(size).substr(numDigits);
    if (!value || unit.empty()) return value;
    const size_t power = std::string_view("kmgtp").find(unit[0]);
    const bool isBinary = unit.substr(1) == "i" || unit.substr(1) == "ib";
    if (power == std::string_view::npos || (unit.size() > 1 && !isBinary)) return std::nullopt;
    for (size_t i = 0; i <= power; ++i) {
        if (__builtin_mul_overflow(*value, isBinary ? 1024 : 1000, &*value)) return std::nullopt;
    }
    return value;
}

}  // namespace henge
