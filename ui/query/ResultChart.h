#pragma once

#include "core/operations/ResultTable.h"
#include "ui/charts/ChartData.h"

namespace henge {

/// The columns that hold numbers, the time aside.
std::vector<size_t> measuresOf(const ResultTable& table);

/// One measure over time, with a line for each of the largest groups; or, with no time to run over, a bar for each row.
/// `isRawRows` draws dots, since a scan's rows are no series.
ChartData chartOf(const ResultTable& table, size_t measure, bool isRawRows);

/// A string as it is, and anything else as JSON.
QString valueText(const Json& value);

}  // namespace henge
