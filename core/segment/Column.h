#pragma once

#include <memory>
#include <optional>

#include "core/segment/Sequence.h"

namespace henge {

enum class ValueType : uint8_t { kString, kLong, kFloat, kDouble };

/// "STRING", "LONG", "FLOAT", "DOUBLE"
std::string_view typeName(ValueType type);

/// One column of a segment. It points into the segment's mapping.
struct Column {
    ValueType type = ValueType::kString;
    /// A number for each row, or a string column's ids.
    std::unique_ptr<Sequence> values;

    /// Strings in Java's order, with null first.
    Indexed dictionary;
    /// Whether Druid has bitmaps for it, of any kind.
    bool isIndexed = false;
    /// For each id, a Roaring bitmap of its rows.
    std::optional<Indexed> bitmaps;
    /// For multi-value strings: where each row's ids start in `values`, and where the last row's end.
    std::unique_ptr<Sequence> rowStarts;

    bool isString() const { return type == ValueType::kString; }
    bool isMultiValue() const { return rowStarts != nullptr; }
    uint32_t numRows() const { return rowStarts ? rowStarts->size() - 1 : values->size(); }
};

/// Gives null for a column that holds only nulls. Throws kCorrupt, or kUnsupported with the name of the encoding.
std::unique_ptr<Column> readColumn(Bytes file, HotBudget& budget);

/// As Druid spells it, such as "COMPLEX<hyperUnique>", whether or not the column can be read.
std::string declaredType(Bytes file);

}  // namespace henge
