#pragma once

#include "core/operations/history/JournalSearch.h"
#include "ui/charts/ChartData.h"
#include "ui/widgets/ListTable.h"

namespace henge {

/// In the order of EventGroup.
QStringList eventGroupNames();

ListTable<JournalEntry>* makeEventTable();

/// A line for each group that has a match, with gaps where Henge did not watch.
ChartData eventChartOf(const JournalSearch& search);

}  // namespace henge
