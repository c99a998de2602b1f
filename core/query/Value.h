#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <variant>

#include "core/base/ValueWriter.h"
#include "core/segment/Column.h"

namespace henge {

/// One value of a result. Its text belongs to a segment or to a dictionary, which the result keeps alive.
using Value = std::variant<std::monostate, int64_t, float, double, std::string_view>;

inline bool isNull(const Value& value) { return value.index() == 0; }

inline Value stringValue(const std::optional<Bytes>& entry) { return entry ? Value(*entry) : Value(); }

/// The value at a row of one of the column's blocks. The column is not multi-value.
Value valueAt(const Column& column, const Block& block, uint32_t row);

/// Nulls first; numbers as Java's `compare` orders them, and text by UTF-16 unit.
int compareValues(const Value& left, const Value& right);

/// Of a value that is not null.
std::string toText(const Value& value);

/// As Druid casts a dimension: text that is not exactly a number of that type becomes null.
Value toNumber(const Value& value, ValueType type);

void writeValue(ValueWriter& writer, const Value& value);

/// "STRING", "long" and so on. Throws kUnsupported for arrays and complex types.
ValueType parseValueType(std::string_view name);

}  // namespace henge
