#include "core/base/JsonWriter.h"

#include <absl/strings/escaping.h>
#include <fmt/format.h>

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

void JsonWriter::breakLine() {
    if (layout_ == Layout::kIndented) text_.append("\n").append(2 * depth_, ' ');
}

void JsonWriter::separate() {
    if (after_ == After::kValue) text_ += ',';
    if (after_ != After::kKey) breakLine();
    after_ = After::kValue;
}

void JsonWriter::token(std::string_view text) {
    separate();
    text_ += text;
}

void JsonWriter::open(char bracket) {
    separate();
    text_ += bracket;
    ++depth_;
    after_ = After::kOpening;
}

void JsonWriter::close(char bracket) {
    --depth_;
    if (after_ == After::kValue) breakLine();
    text_ += bracket;
    after_ = After::kValue;
}

void JsonWriter::key(std::string_view name) {
    string(name);
    text_ += ':';
    if (layout_ == Layout::kIndented) text_ += ' ';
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
    text_ += '"';
    size_t copied = 0;
    for (size_t i = 0; i < text.size(); ++i) {
        const auto byte = static_cast<unsigned char>(text[i]);
        if (byte >= 0x20 && byte != '"' && byte != '\\') continue;
        text_.append(text, copied, i - copied);
        copied = i + 1;
        switch (byte) {
            case '"': text_ += "\\\""; break;
            case '\\': text_ += "\\\\"; break;
            case '\n': text_ += "\\n"; break;
            case '\t': text_ += "\\t"; break;
            default: text_ += fmt::format("\\u{:04X}", byte);
        }
    }
    text_.append(text, copied);
    text_ += '"';
}

void JsonWriter::binary(std::string_view bytes) { string(absl::Base64Escape({bytes.data(), bytes.size()})); }

std::string indented(const Json& value) {
    JsonWriter writer(JsonWriter::Layout::kIndented);
    writer.json(value);
    return writer.take();
}

}  // namespace henge
