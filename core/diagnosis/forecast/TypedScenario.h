#pragma once

#include "core/diagnosis/forecast/Scenario.h"

namespace henge {

// Both throw kInvalidInput.

/// "hot", "hot:3" or "hot:3:500GiB": a tier, how many, and the size of each.
AddedServers parseAddedServers(std::string_view text);

/// "2031-01-01", "in 3 months",  or a period such as "P1M"; in UTC. The past is refused.
Millis parseComingDate(std::string_view text, Millis now);

}  // namespace henge
