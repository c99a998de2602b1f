#pragma once

#include <concepts>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

namespace henge {

/// A JSON value. Objects keep their order, and of two equal keys the last wins, as in Jackson.
/// The `as` methods coerce between text and numbers as Jackson does, and otherwise throw kInvalidInput.
class Json {
public:
    using Array = std::vector<Json>;
    using Object = std::vector<std::pair<std::string, Json>>;

    Json() = default;
    Json(bool value) : value_(value) {}
    template <std::integral T>
    Json(T value) : value_(static_cast<int64_t>(value)) {}
    Json(double value) : value_(value) {}
    Json(std::string value) : value_(std::move(value)) {}
    Json(std::string_view value) : value_(std::string(value)) {}
    Json(const char* value) : value_(std::string(value)) {}
    Json(Array value) : value_(std::move(value)) {}
    Json(Object value) : value_(std::move(value)) {}
    Json(const Json&);
    Json(Json&&) noexcept;
    Json& operator=(const Json&);
    Json& operator=(Json&&) noexcept;
    ~Json();

    bool isNull() const { return std::holds_alternative<std::monostate>(value_); }
    bool isBool() const { return std::holds_alternative<bool>(value_); }
    bool isInteger() const { return std::holds_alternative<int64_t>(value_); }
    bool isNumber() const { return isInteger() || std::holds_alternative<double>(value_); }
    bool isString() const { return std::holds_alternative<std::string>(value_); }
    bool isArray() const { return std::holds_alternative<Array>(value_); }
    bool isObject() const { return std::holds_alternative<Object>(value_); }

    bool asBool() const;
    int64_t asInteger() const;
    double asDouble() const;
    std::string asString() const;
    /// Null counts as empty.
    const Array& asArray() const;
    const Object& asObject() const;

    /// Null when the member is absent, or when this is no object.
    const Json& operator[](std::string_view key) const;
    bool has(std::string_view key) const { return !(*this)[key].isNull(); }

    /// These read a member, and name it in their errors.
    const Json& required(std::string_view key) const;
    const Array& list(std::string_view key) const;
    std::string text(std::string_view key) const;
    std::optional<std::string> optionalText(std::string_view key) const;
    int64_t integer(std::string_view key) const;
    int64_t integerOr(std::string_view key, int64_t fallback) const;
    bool flagOr(std::string_view key, bool fallback) const;

    /// Adds or replaces a member. Null becomes an object first.
    Json& set(std::string_view key, Json value);

    /// Compact JSON text.
    std::string dump() const;

    bool operator==(const Json&) const;

private:
    [[noreturn]] void failExpecting(std::string_view expected) const;

    std::variant<std::monostate, bool, int64_t, double, std::string, Array, Object> value_;
};

}  // namespace henge
