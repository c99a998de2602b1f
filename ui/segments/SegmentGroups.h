#pragma once

#include "core/diagnosis/search/SegmentSearch.h"
#include "ui/widgets/ListTable.h"

namespace henge {

ListTable<SegmentTally>* makeSegmentGroupTable();

/// "orders, 2024-03-01 to 2024-03-02 UTC, on hot-1:8083"
QString scopeText(const SegmentScope& scope);

}  // namespace henge
