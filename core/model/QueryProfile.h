#pragma once

#include <string>
#include <vector>

namespace henge {

struct SegmentTiming {
    std::string id;
    /// From the query's start to its first work on the segment.
    double waitMillis = 0;
    /// Summed over the threads that worked on it.
    double millis = 0;
};

/// Where a node spent a query's time.
struct QueryProfile {
    struct Stage {
        std::string name;
        double millis = 0;
    };

    /// One after another, by the clock.
    std::vector<Stage> stages;
    /// In the order in which their first work ended.
    std::vector<SegmentTiming> segments;
};

}  // namespace henge
