#pragma once

#include "core/client/ClusterRoute.h"
#include "core/client/DruidClient.h"

namespace henge {

/// Where a cluster's questions go.
struct Witnesses {
    DruidClient& druid;
    const ClusterRoute& route;
    const ClusterSnapshot& snapshot;
};

/// Asks several at a time, and blocks until each has an answer of some outcome.
Evidence gatherFrom(const Witnesses& witnesses, const std::vector<Question>& questions, const std::stop_token& stop);

}  // namespace henge
