#pragma once

#include "ui/widgets/ListTable.h"

namespace henge {

class Commands;

/// A few rows of segments. A click on one asks for its explanation.
ListTable<SegmentId>* makeSegmentList(Commands& commands);

/// Also makes the list as high as suits their number.
void showInSegmentList(ListTable<SegmentId>& list, ListTable<SegmentId>::Items segments);

}  // namespace henge
