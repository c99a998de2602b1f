#pragma once

#include "core/diagnosis/DataSourceView.h"
#include "core/diagnosis/Explanation.h"

namespace henge {

/// The parts of `interval` that are not covered. What has not happened yet is no gap, unless all of it is ahead.
std::vector<Interval> gapsIn(const Interval& interval, std::vector<Interval> covered, Millis now);

/// Why no segment exists there, as far as tombstones, the supervisor and the tasks tell.
Cause gapCause(Inquiry& inquiry, const DataSourceView& view, const CoordinatorState& coordinator,
               const std::vector<Interval>& gaps);

/// From its groups and gaps.
std::optional<bool> healthOf(const RangeExplanation& range);

}  // namespace henge
