#pragma once

#include "core/base/Json.h"

namespace henge {

/// The DataSegment in an entry of one of the Coordinator's lists. Some calls and releases wrap it, beside its dates.
inline const Json& recordIn(const Json& entry) { return entry.has("dataSegment") ? entry["dataSegment"] : entry; }

}  // namespace henge
