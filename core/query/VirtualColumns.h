#pragma once

#include "core/base/Json.h"

namespace henge {

/// Lets a query declare virtual columns that it does not read, as SQL's plans do. Throws kUnsupported, by name, for
/// one that it may read: the engine cannot compute it, and would take it for an absent column.
void refuseUsedVirtualColumns(const Json& query);

}  // namespace henge
