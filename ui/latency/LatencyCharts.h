#pragma once

#include "core/model/ClusterSnapshot.h"
#include "core/monitor/metrics/LatencyReport.h"
#include "ui/charts/ChartData.h"

namespace henge {

// Each has a point in the middle of each of the report's steps, and the report's span as its axis.

using Percentile = double LatencyFigures::*;

/// A line's p50, p95 and p99.
ChartData percentilesChart(const LatencyReport& report, const LatencyLine& line);

/// One percentile of the lines where it is highest.
ChartData comparisonChart(const LatencyReport& report, const std::vector<LatencyLine>& lines, Percentile percentile);

/// Of the lines with the most lookups.
ChartData hitRatesChart(const LatencyReport& report, const std::vector<LatencyLine>& lines);

/// The segments that were loaded and dropped in each step, as far as the snapshot remembers.
ChartData loadsChart(const LatencyReport& report, const ClusterSnapshot& snapshot);

QString nameOf(const LatencyLine& line);

}  // namespace henge
