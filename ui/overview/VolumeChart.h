#pragma once

#include "core/model/ClusterSnapshot.h"
#include "ui/charts/ChartData.h"

namespace henge {

struct Volume {
    /// The length of each step.
    Millis bucket = kDay;
    ChartData chart;
};

/// The size of the largest datasources along the time that their rows cover, so that a gap or a swelling stands out.
/// It leaves out segments that are overshadowed, unused or for all time. It reads every segment.
Volume volumeOf(const ClusterSnapshot& snapshot);

}  // namespace henge
