#pragma once

#include <map>

#include "core/query/StringOrder.h"
#include "core/query/filter/ColumnFilter.h"
#include "core/query/group/GroupScan.h"

namespace henge {

struct SearchHit {
    std::string dimension;
    std::optional<std::string> value;
};

/// By value, with null first, and then by dimension.
struct SearchHitOrder {
    StringOrder order = StringOrder::kLexicographic;

    bool operator()(const SearchHit& left, const SearchHit& right) const;
};

using SearchCounts = std::map<SearchHit, int64_t, SearchHitOrder>;

struct SearchSpec {
    FilterPtr filter;
    /// Empty for all of a segment's dimensions.
    std::vector<DimensionSpec> dimensions;
    /// Null accepts every value, and null too.
    std::shared_ptr<const Predicate> predicate;
    SearchHitOrder order;
    size_t limit = 0;
    /// Off for Druid's "cursorOnly" strategy.
    bool usesIndexes = true;
};

/// Finds what Druid finds in one slice. It stops at the limit, so the hits are not always the first in their order.
/// Where Druid has bitmaps, they come in order of dimension and value, with the rows that hold each. Elsewhere they
/// come in order of row, and a value that a row repeats counts again.
SearchCounts searchSlice(const SearchSpec& spec, const SegmentSlice& slice, const Execution& execution);

void keepFirstHits(SearchCounts& hits, size_t count);

}  // namespace henge
