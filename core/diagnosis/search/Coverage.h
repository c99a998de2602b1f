#pragma once

#include "core/diagnosis/search/SegmentSearch.h"

namespace henge {

/// What one datasource has in one stretch of time.
struct CoverageBin {
    /// The segments that overlap it. Only those that answer for their time count, but for `numHidden`.
    int64_t numSegments = 0;
    int64_t numUnavailable = 0;
    int64_t numUnderReplicated = 0;
    /// With no copy known, in cold storage or not.
    int64_t numUnserved = 0;
    /// Overshadowed or unused.
    int64_t numHidden = 0;
    Name newestVersion;
    /// Some of it lies between two segments, and has none.
    bool hasGap = false;
};

struct CoverageLane {
    Name dataSource;
    std::vector<CoverageBin> bins;
};

struct Coverage {
    Interval range;
    size_t numBins = 0;
    /// By name.
    std::vector<CoverageLane> lanes;

    Interval binAt(size_t index) const;
};

/// Cuts `range` into equal bins; with no range, all the time that the matching segments span. A segment of all
/// eternity fills its lane, and does not widen that. Gaps are judged by all segments, whatever the filter.
Coverage coverageOf(const SegmentSearch& search, std::string_view filter, std::optional<Interval> range, size_t numBins,
                    const std::stop_token& stop);

}  // namespace henge
