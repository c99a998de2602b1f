#pragma once

#include "core/query/Query.h"

namespace henge {

/// Writes one element of an answer under "bySegment". `writeResults` adds the slice's own to an array that is open.
void writeSegmentResults(ValueWriter& writer, const QueryContext& context, const SegmentSlice& slice,
                         Millis segmentStart, const std::function<void()>& writeResults);

struct StartedSlice {
    const SegmentSlice* slice;
    Millis segmentStart;
};

/// The slices in order of their segments' starts, by which Druid stamps and merges what each segment answers.
std::vector<StartedSlice> bySegmentStart(std::span<const SegmentSlice> slices, const Execution& execution,
                                         bool isDescending = false);

}  // namespace henge
