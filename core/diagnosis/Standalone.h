#pragma once

#include "core/diagnosis/Explanation.h"

namespace henge {

// The embedded node on its own has no metadata store, rules or Broker: a segment is there because its user loaded it.

Explanation explainStandalone(const ClusterSnapshot& snapshot, const std::vector<SegmentId>& readings);
RangeExplanation explainStandalone(Inquiry& inquiry, Name dataSource, const Interval& interval);

/// For an entry whose stage is kFailed.
Cause failedEntryCause(const QueueEntry& entry);

}  // namespace henge
