#pragma once

#include "core/query/group/Dimension.h"

namespace henge {

/// A grouping bound to the rows of one segment. Any thread may use it.
struct BoundGrouping {
    BoundGrouping(const Grouping& grouping, std::shared_ptr<const SegmentReader> segment, RowRange rows,
                  Millis firstBucket);

    /// The most groups that one time bucket can have; infinite with a numeric dimension.
    double maxGroupsPerBucket() const;

    const Grouping& grouping;
    std::shared_ptr<const SegmentReader> segment;
    RowRange rows;
    Millis firstBucket;
    std::unique_ptr<RowFilter> filter;
    std::vector<const Column*> dimensions;
    std::vector<std::unique_ptr<Accumulator>> accumulators;
};

/// Groups some of the bound rows on this thread.
PartialResult groupRows(const BoundGrouping& bound, RowRange rows, const Execution& execution);

}  // namespace henge
