#pragma once

#include <optional>
#include <vector>

#include "core/query/filter/Filter.h"

namespace henge {

/// Both ends included: longs, or the `orderKey` of floats and doubles.
struct KeyRange {
    int64_t low;
    int64_t high;
};

struct IdRange {
    uint32_t begin;
    uint32_t end;
};

/// A test of one column's values. Only `testString` is needed; the rest are exceptions and shortcuts.
class Predicate {
public:
    virtual ~Predicate() = default;

    virtual bool testString(std::string_view text) const = 0;

    /// An absent column counts as strings that are all null.
    virtual Truth testNull(ValueType, bool /*isIndexed*/) const { return Truth::kUnknown; }

    /// The non-null entries that pass, in order, if a search of the sorted dictionary can find them.
    virtual std::optional<std::vector<IdRange>> findIds(const Indexed&) const { return std::nullopt; }

    /// The numbers that pass, in order and not overlapping. Without it, each is tested as the text that Java prints.
    virtual std::optional<std::vector<KeyRange>> keyRanges(ValueType) const { return std::nullopt; }
};

/// A multi-value row passes if any of its values does, and an empty one counts as null.
FilterPtr columnFilter(std::string column, std::shared_ptr<const Predicate> predicate);

/// The first id whose entry is not null and is at or above `text`, or only above it.
uint32_t firstIdFrom(const Indexed& dictionary, std::string_view text, bool isStrictlyAbove);

/// A value that a filter states with a "matchValueType", cast to that type. Null if it cannot be.
/// Text stays in `storage`.
Value typedMatchValue(const Json& value, ValueType type, std::string& storage);

}  // namespace henge
