#include "core/monitor/metrics/JsonSkim.h"

#include "core/base/JsonParser.h"
#include "core/base/Result.h"

namespace henge {

namespace {

[[noreturn]] void failAsBroken() { fail(ErrorCode::kMalformedJson, "Its JSON is cut short or damaged."); }

void skipSpaces(std::string_view& text) {
    while (!text.empty() && static_cast<unsigned char>(text.front()) <= ' ') text.remove_prefix(1);
}

bool takeMark(std::string_view& text, char mark) {
    skipSpaces(text);
    if (!text.starts_with(mark)) return false;
    text.remove_prefix(1);
    return true;
}

size_t closingQuote(std::string_view text, size_t opening) {
    for (size_t at = opening; (at = text.find('"', at + 1)) != std::string_view::npos;) {
        size_t before = at - 1;
        while (text[before] == '\\') --before;
        if ((at - before) % 2 == 1) return at;
    }
    failAsBroken();
}

size_t sizeOfValue(std::string_view text) {
    if (text.starts_with('"')) return closingQuote(text, 0) + 1;
    if (!text.starts_with('{') && !text.starts_with('[')) {
        size_t size = 0;
        while (size < text.size() && text[size] > ' ' && text[size] != ',' && text[size] != '}' && text[size] != ']')
            ++size;
        return size;
    }
    size_t depth = 0;
    for (size_t at = 0; at < text.size(); ++at) {
        const char letter = text[at];
        if (letter == '"') at = closingQuote(text, at);
        if (letter == '{' || letter == '[') ++depth;
        if ((letter == '}' || letter == ']') && --depth == 0) return at + 1;
    }
    return 0;
}

}  // namespace

std::string_view takeJsonValue(std::string_view& text) {
    skipSpaces(text);
    const std::string_view value = text.substr(0, sizeOfValue(text));
    if (value.empty()) failAsBroken();
    text.remove_prefix(value.size());
    return value;
}

void skimMembersInto(std::string_view object, std::span<const std::string_view> keys,
                     std::span<std::string_view> values) {
    if (!takeMark(object, '{') || takeMark(object, '}')) return;
    for (bool hasMore = true; hasMore; hasMore = takeMark(object, ',')) {
        const std::string_view quoted = takeJsonValue(object);
        if (!quoted.starts_with('"') || !takeMark(object, ':')) failAsBroken();
        const std::string_view key = quoted.substr(1, quoted.size() - 2);
        const std::string_view value = takeJsonValue(object);
        for (size_t index = 0; index < keys.size(); ++index) {
            if (keys[index] == key) values[index] = value;
        }
    }
    if (!takeMark(object, '}')) failAsBroken();
}

std::string unquotedJson(std::string_view value) {
    if (!value.starts_with('"')) return value == "null" ? "" : std::string(value);
    if (value.find('\\') != std::string_view::npos) return parseJson(value).asString();
    return std::string(value.substr(1, value.size() - 2));
}

}  // namespace henge
