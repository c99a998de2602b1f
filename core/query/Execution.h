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
};

}  // namespace henge
