#pragma once

#include "core/query/metadata/SegmentAnalysis.h"

namespace henge {

/// What a merge makes of an aggregator that two segments define differently.
enum class AggregatorMerge : uint8_t {
    /// All aggregators become unknown, as they do when a segment names none.
    kStrict,
    /// That one becomes null.
    kLenient,
    kEarliest,
    kLatest,
};

/// Of a segmentMetadata query. Throws kInvalidInput.
AggregatorMerge parseAggregatorMerge(const Json& query);

/// As Druid merges them. The columns of the segment that ends later come first.
SegmentAnalysis mergeAnalyses(SegmentAnalysis first, SegmentAnalysis second, std::string_view dataSource,
                              AggregatorMerge strategy);

}  // namespace henge
