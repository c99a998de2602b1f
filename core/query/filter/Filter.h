#pragma once

#include <functional>
#include <memory>

#include "core/base/Json.h"
#include "core/query/Value.h"
#include "core/query/read/BlockReader.h"
#include "core/segment/SegmentReader.h"

namespace henge {

/// Filters have three values, as in SQL: a comparison with null is unknown.
enum class Truth : uint8_t { kFalse, kUnknown, kTrue };

/// A filter bound to one segment. Any thread may call.
class RowFilter {
public:
    virtual ~RowFilter() = default;

    /// Marks the rows of a block that pass. Bits for rows outside the bound range mean nothing.
    virtual void match(BlockReader& reader, uint32_t block, RowMask& matches) const = 0;
};

struct TypedValue {
    Value value;
    ValueType type = ValueType::kString;
};

/// Gives the value of a named column of a result's row; null if there is none.
using ValueLookup = std::function<TypedValue(std::string_view)>;

struct FilterBinding {
    const SegmentReader& segment;
    RowRange rows;
    /// A row passes if the filter's truth for it is at least this. NOT passes what is not at least kUnknown, so
    /// binding settles the three-valued logic, and scans deal in plain masks.
    Truth least = Truth::kTrue;
    /// Whether Druid would answer from bitmaps here, which changes how its "bound" filter treats null.
    bool isIndexed = true;
};

class Filter {
public:
    virtual ~Filter() = default;

    virtual std::unique_ptr<RowFilter> bind(FilterBinding binding) const = 0;

    /// Whether Druid has bitmaps for every column that it reads.
    virtual bool hasIndexes(const SegmentReader& segment) const = 0;

    virtual Truth test(const ValueLookup& row) const = 0;
};

using FilterPtr = std::shared_ptr<const Filter>;

/// Throws kInvalidInput or kUnsupported.
FilterPtr parseFilter(const Json& json);

FilterPtr anyOf(std::vector<FilterPtr> filters);
std::unique_ptr<RowFilter> constantRowFilter(bool passes);

}  // namespace henge
