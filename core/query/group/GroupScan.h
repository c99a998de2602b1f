#pragma once

#include "core/query/Execution.h"
#include "core/query/Granularity.h"
#include "core/query/filter/Filter.h"
#include "core/query/group/PartialResult.h"

namespace henge {

struct DimensionSpec {
    std::string column;
    std::string outputName;
    ValueType outputType = ValueType::kString;

    /// A column's name, or an object.
    static DimensionSpec parse(const Json& json);
};

/// What timeseries, topN and groupBy have in common.
struct Grouping {
    FilterPtr filter;
    Granularity granularity;
    std::vector<DimensionSpec> dimensions;
    Aggregators aggregators;
    /// A multi-value row with no values is otherwise grouped as null.
    bool skipsEmptyRows = false;
    bool allowsMultiValue = true;
    /// Druid merges the segments of a timeseries or topN as result rows, and those of a groupBy as states.
    bool mergesAsRows = true;
};

struct SliceCoverage {
    /// The slice, cut to the segment's first row and the end of its last row's bucket. It may be empty.
    Interval interval;
    bool hasMatches = false;
};

struct GroupedSlices {
    PartialResult groups;
    /// One for each slice.
    std::vector<SliceCoverage> coverage;
};

/// Scans the slices in pieces on every core, and merges what they yield. `trimSlice`, if given, may shrink each
/// slice's result before it meets the others.
GroupedSlices groupSlices(const Grouping& grouping, std::span<const SegmentSlice> slices, const Execution& execution,
                          const std::function<void(PartialResult&)>& trimSlice = {});

}  // namespace henge
