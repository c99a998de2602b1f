#include "core/diagnosis/search/Coverage.h"

namespace henge {

namespace {

bool isHidden(SegmentState state) { return state == SegmentState::kOvershadowed || state == SegmentState::kUnused; }

Interval spanOf(const SegmentSearch& search, std::string_view filter, const std::stop_token& stop) {
    std::optional<Interval> span;
    search.forEach(filter, stop, [&](const SegmentRow& row, int, SegmentState, bool) {
        const Interval& own = row.id.interval;
        if (own.start <= kEternity.start || own.end >= kEternity.end) return;
        span = span ? Interval{std::min(span->start, own.start), std::max(span->end, own.end)} : own;
    });
    return span && !span->isEmpty() ? *span : Interval{0, kDay};
}

std::span<CoverageBin> binsUnder(const Coverage& coverage, CoverageLane& lane, const Interval& interval) {
    const Interval part = interval.clippedTo(coverage.range);
    if (part.isEmpty()) return {};
    const Millis length = coverage.binAt(0).end - coverage.range.start;
    const auto indexOf = [&](Millis time) { return (time - coverage.range.start) / length; };
    return {lane.bins.begin() + indexOf(part.start), lane.bins.begin() + indexOf(part.end - 1) + 1};
}

void markGaps(const SegmentSearch& search, Coverage& coverage) {
    auto lane = coverage.lanes.begin();
    std::optional<Name> dataSource;
    std::optional<Millis> coveredUntil;
    for (const auto& chunk : search.snapshot().segments.chunks()) {
        for (const SegmentRow& row : *chunk) {
            if (std::exchange(dataSource, row.id.dataSource) != row.id.dataSource) {
                coveredUntil.reset();
                while (lane != coverage.lanes.end() && lane->dataSource < row.id.dataSource) ++lane;
            }
            if (lane == coverage.lanes.end() || lane->dataSource != row.id.dataSource || isHidden(search.stateOf(row)))
                continue;
            const Interval& own = row.id.interval;
            for (CoverageBin& bin : binsUnder(coverage, *lane, {coveredUntil.value_or(own.start), own.start}))
                bin.hasGap = true;
            coveredUntil = std::max(coveredUntil.value_or(own.end), own.end);
        }
    }
}

}  // namespace

Interval Coverage::binAt(size_t index) const {
    const Millis length = (range.end - range.start - 1) / static_cast<Millis>(numBins) + 1;
    const Millis start = range.start + length * static_cast<Millis>(index);
    return {start, start + length};
}

Coverage coverageOf(const SegmentSearch& search, std::string_view filter, std::optional<Interval> range, size_t numBins,
                    const std::stop_token& stop) {
    Coverage coverage{range ? *range : spanOf(search, filter, stop), numBins};
    search.forEach(filter, stop, [&](const SegmentRow& row, int, SegmentState state, bool) {
        if (coverage.lanes.empty() || coverage.lanes.back().dataSource != row.id.dataSource) {
            coverage.lanes.push_back({row.id.dataSource, std::vector<CoverageBin>(numBins)});
        }
        for (CoverageBin& bin : binsUnder(coverage, coverage.lanes.back(), row.id.interval)) {
            ++(isHidden(state) ? bin.numHidden : bin.numSegments);
            if (isHidden(state)) continue;
            bin.numUnavailable += state == SegmentState::kUnavailable ? 1 : 0;
            bin.numUnderReplicated += state == SegmentState::kUnderReplicated ? 1 : 0;
            bin.numUnserved += state == SegmentState::kUnknown || state == SegmentState::kColdStorage ? 1 : 0;
            bin.newestVersion = std::max(bin.newestVersion, row.id.version);
        }
    });
    markGaps(search, coverage);
    return coverage;
}

}  // namespace henge
