#pragma once

#include "core/base/Time.h"
#include "core/query/read/BlockReader.h"

namespace henge {

/// Turns times into rows, in a segment that is sorted by time.
class TimeIndex {
public:
    TimeIndex(const Column& times, BlockReader& reader) : times_(times), reader_(reader) {}

    Millis timeAt(uint32_t row);
    RowRange rowsIn(const Interval& interval);

    /// The first row of `range` at or after `time`, or its end. It is quickest for an answer near the start.
    uint32_t firstRowFrom(Millis time, RowRange range);

private:
    const Column& times_;
    BlockReader& reader_;
};

}  // namespace henge
