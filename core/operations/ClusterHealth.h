#pragma once

#include <string>
#include <vector>

#include "core/model/ClusterSnapshot.h"
#include "core/monitor/WatchScope.h"

namespace henge {

/// A sentence for each thing that is known to be wrong: in one datasource and the servers, or anywhere.
std::vector<std::string> problemsIn(const ClusterSnapshot& snapshot, std::optional<Name> dataSource);

/// A sentence for each part in `scope` that is not live.
std::vector<std::string> gapsIn(const ClusterSnapshot& snapshot, const WatchScope& scope);

}  // namespace henge
