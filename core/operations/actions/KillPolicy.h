#pragma once

#include "core/diagnosis/Inquiry.h"
#include "core/operations/actions/Plan.h"

namespace henge {

/// Tells `plan` whether, and from when, the cluster deletes `segments` by itself once they are marked unused now.
void noteUndoDeadline(Inquiry& inquiry, const std::vector<SegmentId>& segments, Plan& plan);

}  // namespace henge
