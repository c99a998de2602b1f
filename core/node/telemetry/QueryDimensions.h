#pragma once

#include "core/base/Json.h"

namespace henge {

// Both also take a query that the engine refused, and leave out or alone what they cannot read.

/// What Druid's metrics say about a query: its dataSource, type, interval, id and so on.
Json::Object dimensionsOf(const Json& query);

/// With the short forms of `dataSource` and `intervals` written out, as readers of Druid's logs expect them.
Json inLoggedForm(Json query);

}  // namespace henge
