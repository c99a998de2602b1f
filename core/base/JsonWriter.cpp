#include "core/base/JsonWriter.h"

#include <absl/strings/escaping.h>
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/base/Json.h"
#include "core/base/Numbers.h"

namespace henge {

void ValueWriter::json(const Json& value) {
    if (value.isObject()) {
        beginObject();
        for (const auto& [name, member] : value.asObject()) {
            key(name);
            json(member);
        }
        endObject();
    } else if (value.isArray()) {
        beginArray();
        for (const Json& element : value.asArray()) json(element);
        endArray();
    } else if (value.isString()) {
        string(value.asString());
    } else if (value.isInteger()) {
        integer(value.asInteger());
    } else if (value.isNumber()) {
        real(value.asDouble());
    } else if (value.isBool()) {
        boolean(value.asBool());
    } else {
        null();
    }
}

std::string JsonWriter::take() {
    text_.resize(std::exchange(size_, 0));
    return std::move(text_);
}

inline char* JsonWriter::extend(size_t numBytes) {
    size_ += numBytes;
    if (size_ > text_.size()) text_.resize(size_ + std::clamp<size_t>(size_, 64, 16384));
    return text_.data() + size_ - numBytes;
}

inline void JsonWriter::append(std::string_view text) { std::ranges::copy(text, extend(text.size())); }

inline void JsonWriter::breakLine() {
    if (layout_ == Layout::kCompact) return;
    append("\n");
    std::fill_n(extend(2 * depth_), 2 * depth_, ' ');
}

inline void JsonWriter::separate() {
    if (after_ == After::kValue) append(",");
    if (after_ != After::kKey) breakLine();
    after_ = After::kValue;
}

void JsonWriter::token(std::string_view text) {
    separate();
    append(text);
}

void JsonWriter::open(char bracket) {
    separate();
    *extend(1) = bracket;
    ++depth_;
    after_ = After::kOpening;
}

void JsonWriter::close(char bracket) {
    --depth_;
    if (after_ == After::kValue) breakLine();
    *extend(1) = bracket;
    after_ = After::kValue;
}

void JsonWriter::key(std::string_view name) {
    string(name);
    layout_ == Layout::kCompact ? append(":") : append(": ");
    after_ = After::kKey;
}

void JsonWriter::integer(int64_t value) {
    const fmt::format_int digits(value);
    token({digits.data(), digits.size()});
}

void JsonWriter::real(double value) { std::isfinite(value) ? token(javaText(value)) : string(javaText(value)); }

void JsonWriter::real(float value) { std::isfinite(value) ? token(javaText(value)) : string(javaText(value)); }

void JsonWriter::string(std::string_view text) {
    separate();
    char* out = extend(text.size() + 2);
    *out++ = '"';
    for (size_t i = 0; i < text.size(); ++i) {
        const auto byte = static_cast<unsigned char>(text[i]);
        if (byte >= 0x20 && byte != '"' && byte != '\\') [[likely]] {
            *out++ = text[i];
            continue;
        }
        const size_t known = std::string_view("\"\\\n\t").find(text[i]);
        const std::string escape =
            known == std::string_view::npos ? fmt::format("\\u{:04X}", byte) : std::string{'\\', "\"\\nt"[known]};
        const size_t position = out - text_.data();
        extend(escape.size() - 1);
        out = std::ranges::copy(escape, text_.data() + position).out;
    }
    *out = '"';
}

void JsonWriter::binary(std::string_view bytes) { string(absl::Base64Escape({bytes.data(), bytes.size()})); }

std::string indented(const Json& value) {
    JsonWriter writer(JsonWriter::Layout::kIndented);
    writer.json(value);
    return writer.take();
}

}  // namespace henge
