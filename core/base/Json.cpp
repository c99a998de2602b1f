#include "core/base/Json.h"

#include <ranges>

#include "core/base/JsonWriter.h"
#include "core/base/Numbers.h"
#include "core/base/Result.h"
#include "core/base/Text.h"

namespace henge {

namespace {

template <class Read>
decltype(auto) naming(std::string_view key, Read read) {
    try {
        return read();
    } catch (const Failure& failure) {
        fail(ErrorCode::kInvalidInput, "\"{}\" is wrong. {}", key, failure.what());
    }
}

}  // namespace

Json::Json(const Json&) = default;
Json::Json(Json&&) noexcept = default;
Json& Json::operator=(const Json&) = default;
Json& Json::operator=(Json&&) noexcept = default;
Json::~Json() = default;
bool Json::operator==(const Json&) const = default;

void Json::failExpecting(std::string_view expected) const {
    fail(ErrorCode::kInvalidInput, "Expected {}, but found {}.", expected, shortened(dump(), 60));
}

bool Json::asBool() const {
    if (isBool()) return std::get<bool>(value_);
    if (isInteger()) return asInteger() != 0;
    if (const auto* text = std::get_if<std::string>(&value_)) {
        const std::string word = asciiLower(*text);
        if (word == "true" || word == "false") return word == "true";
    }
    failExpecting("true or false");
}

int64_t Json::asInteger() const {
    if (isInteger()) return std::get<int64_t>(value_);
    if (isNumber()) return truncateToLong(asDouble());
    if (const auto number = isString() ? parseLong(asString()) : std::nullopt) return *number;
    failExpecting("a whole number");
}

double Json::asDouble() const {
    if (isInteger()) return static_cast<double>(asInteger());
    if (isNumber()) return std::get<double>(value_);
    if (const auto number = isString() ? parseDouble(asString()) : std::nullopt) return *number;
    failExpecting("a number");
}

std::string Json::asString() const {
    if (isString()) return std::get<std::string>(value_);
    if (isNumber() || isBool()) return dump();
    failExpecting("text");
}

const Json::Array& Json::asArray() const {
    static const Array kEmpty;
    if (isArray()) return std::get<Array>(value_);
    if (isNull()) return kEmpty;
    failExpecting("a list");
}

const Json::Object& Json::asObject() const {
    static const Object kEmpty;
    if (isObject()) return std::get<Object>(value_);
    if (isNull()) return kEmpty;
    failExpecting("an object");
}

const Json& Json::operator[](std::string_view key) const {
    static const Json kNull;
    if (const auto* members = std::get_if<Object>(&value_)) {
        for (const auto& [name, value] : std::views::reverse(*members)) {
            if (name == key) return value;
        }
    }
    return kNull;
}

const Json& Json::required(std::string_view key) const {
    if (!isObject()) failExpecting(fmt::format("an object with \"{}\"", key));
    const Json& member = (*this)[key];
    if (member.isNull()) fail(ErrorCode::kInvalidInput, "\"{}\" is missing from {}.", key, shortened(dump(), 60));
    return member;
}

const Json::Array& Json::list(std::string_view key) const {
    return naming(key, [&]() -> const Array& { return (*this)[key].asArray(); });
}

std::string Json::text(std::string_view key) const {
    const Json& member = required(key);
    return naming(key, [&] { return member.asString(); });
}

std::optional<std::string> Json::optionalText(std::string_view key) const {
    return has(key) ? std::optional(text(key)) : std::nullopt;
}

int64_t Json::integer(std::string_view key) const {
    const Json& member = required(key);
    return naming(key, [&] { return member.asInteger(); });
}

int64_t Json::integerOr(std::string_view key, int64_t fallback) const { return has(key) ? integer(key) : fallback; }

bool Json::flagOr(std::string_view key, bool fallback) const {
    return has(key) ? naming(key, [&] { return (*this)[key].asBool(); }) : fallback;
}

Json& Json::set(std::string_view key, Json value) {
    if (isNull()) value_ = Object();
    if (!isObject()) failExpecting("an object");
    auto& members = std::get<Object>(value_);
    for (auto& [name, old] : std::views::reverse(members)) {
        if (name == key) {
            old = std::move(value);
            return *this;
        }
    }
    members.emplace_back(key, std::move(value));
    return *this;
}

std::string Json::dump() const {
    JsonWriter writer;
    writer.json(*this);
    return writer.take();
}

}  // namespace henge
