#include "core/query/Value.h"

#include "core/base/Numbers.h"
#include "core/base/Text.h"

namespace henge {

namespace {

template <class T>
Value valueOf(const std::optional<T>& number) {
    return number ? Value(*number) : Value();
}

double realOf(const Value& number) {
    if (const auto* whole = std::get_if<int64_t>(&number)) return static_cast<double>(*whole);
    return std::holds_alternative<float>(number) ? std::get<float>(number) : std::get<double>(number);
}

}  // namespace

Value valueAt(const Column& column, const Block& block, uint32_t row) {
    const ValueType type = column.type;
    if (type == ValueType::kString) return stringValue(column.dictionary[block.integerAt(row)]);
    if (block.isNull(row)) return {};
    if (type == ValueType::kLong) return block.integerAt(row);
    return type == ValueType::kFloat ? Value(static_cast<float>(block.realAt(row))) : Value(block.realAt(row));
}

int compareValues(const Value& left, const Value& right) {
    // One column can hold floats and doubles, since a merged float widens.
    const auto kindOf = [](const Value& value) {
        return std::holds_alternative<float>(value) ? Value(0.0).index() : value.index();
    };
    if (isNull(left) || kindOf(left) != kindOf(right)) return threeWay(kindOf(left), kindOf(right));
    if (const auto* text = std::get_if<std::string_view>(&left)) {
        return compareAsJava(*text, std::get<std::string_view>(right));
    }
    if (const auto* whole = std::get_if<int64_t>(&left)) return threeWay(*whole, std::get<int64_t>(right));
    return threeWay(orderKey(realOf(left)), orderKey(realOf(right)));
}

std::string toText(const Value& value) {
    if (const auto* text = std::get_if<std::string_view>(&value)) return std::string(*text);
    if (const auto* whole = std::get_if<int64_t>(&value)) return std::to_string(*whole);
    return std::holds_alternative<float>(value) ? javaText(std::get<float>(value)) : javaText(std::get<double>(value));
}

Value toNumber(const Value& value, ValueType type) {
    if (isNull(value)) return {};
    if (const auto* text = std::get_if<std::string_view>(&value)) {
        if (type == ValueType::kLong) return valueOf(parseExactLong(*text));
        return type == ValueType::kFloat ? valueOf(parseFloat(*text)) : valueOf(parseDouble(*text));
    }
    const auto* whole = std::get_if<int64_t>(&value);
    if (type == ValueType::kLong) return whole ? *whole : truncateToLong(realOf(value));
    if (type == ValueType::kDouble) return realOf(value);
    return whole ? static_cast<float>(*whole) : static_cast<float>(realOf(value));
}

void writeValue(ValueWriter& writer, const Value& value) {
    if (const auto* whole = std::get_if<int64_t>(&value)) return writer.integer(*whole);
    if (const auto* text = std::get_if<std::string_view>(&value)) return writer.string(*text);
    if (const auto* wide = std::get_if<double>(&value)) return writer.real(*wide);
    if (const auto* narrow = std::get_if<float>(&value)) return writer.real(*narrow);
    writer.null();
}

ValueType parseValueType(std::string_view name) {
    const std::string wanted = asciiLower(name);
    for (const ValueType type : {ValueType::kString, ValueType::kLong, ValueType::kFloat, ValueType::kDouble}) {
        if (wanted == asciiLower(typeName(type))) return type;
    }
    if (wanted.find("array") != std::string::npos || wanted.starts_with("complex")) {
        fail(ErrorCode::kUnsupported, "Henge does not support the type {}.", name);
    }
    fail(ErrorCode::kInvalidInput, "\"{}\" is not a type; use STRING, LONG, FLOAT or DOUBLE.", name);
}

}  // namespace henge
