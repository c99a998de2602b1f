#include "core/query/read/TimeIndex.h"

namespace henge {

namespace {

/// The first index from `begin` up to `end` that is not `isBefore`, searching outwards from `guess`.
template <class IsBefore>
uint32_t gallop(uint32_t begin, uint32_t end, uint32_t guess, IsBefore isBefore) {
    for (uint32_t step = 1; begin < end; step = std::min(2 * step, 1U << 30)) {
        if (guess < begin || guess >= end) guess = begin + (end - begin) / 2;
        if (isBefore(guess)) {
            begin = guess + 1;
            guess += step;
        } else {
            end = guess;
            guess -= step;
        }
    }
    return begin;
}

}  // namespace

Millis TimeIndex::timeAt(uint32_t row) {
    const Millis time = reader_.block(times_, row / kBlockRows).integerAt(row % kBlockRows);
    if (time < kEternity.start || time >= kEternity.end) fail(ErrorCode::kCorrupt, "a row's time is out of range");
    return time;
}

uint32_t TimeIndex::firstRowFrom(Millis time, RowRange range) {
    const uint32_t index = gallop(range.firstBlock(), range.endBlock(), range.firstBlock(),
                                  [&](uint32_t candidate) { return reader_.block(times_, candidate).max < time; });
    if (index == range.endBlock()) return range.end;

    const Block& block = reader_.block(times_, index);
    const RowSet rows = range.within(index, nullptr);
    // Rows are spread about evenly in time, and a good guess saves most of the cache misses.
    const auto min = static_cast<double>(block.min);
    const double share = (static_cast<double>(time) - min) / (static_cast<double>(block.max) - min + 1);
    const auto guess = static_cast<uint32_t>(std::clamp(share, 0.0, 1.0) * block.numRows);
    return index * kBlockRows + gallop(rows.begin, rows.end, std::max(guess, rows.begin),
                                       [&](uint32_t row) { return block.integerAt(row) < time; });
}

RowRange TimeIndex::rowsIn(const Interval& interval) {
    const uint32_t numRows = times_.numRows();
    const uint32_t begin = firstRowFrom(interval.start, {0, numRows});
    const bool reachesEnd = begin == numRows || timeAt(numRows - 1) < interval.end;
    return {begin, reachesEnd ? numRows : firstRowFrom(interval.end, {begin, numRows})};
}

}  // namespace henge
