#pragma once

#include <functional>
#include <memory>
#include <string>

#include "core/base/ThreadPool.h"
#include "core/segment/SegmentReader.h"

namespace henge {

/// The part of one segment that a query reads.
struct SegmentSlice {
    std::string segmentId;
    Interval interval;
    /// Any thread may call. Throws as SegmentReader does.
    std::function<std::shared_ptr<const SegmentReader>()> open;
};

struct Execution {
    ThreadPool& pool;
    /// Called often, from any thread. It throws to end the query.
    std::function<void()> check = [] {};
    /// A piece of work has at least this many rows, unless its segment has fewer.
    uint32_t minPieceRows = 64 * kBlockRows;
    /// If set, hears from any thread of each stretch of work on a slice, as it ends.
    std::function<void(const SegmentSlice&, double millis)> onSliceWork;
};

/// Counts its own lifetime as work on a slice.
class SliceWork {
public:
    SliceWork(const Execution& execution, const SegmentSlice& slice) : execution_(execution), slice_(slice) {}
    SliceWork(const SliceWork&) = delete;
    SliceWork& operator=(const SliceWork&) = delete;
    ~SliceWork() {
        if (execution_.onSliceWork) execution_.onSliceWork(slice_, stopwatch_.elapsedMillis());
    }

private:
    const Execution& execution_;
    const SegmentSlice& slice_;
    Stopwatch stopwatch_;
};

}  // namespace henge
