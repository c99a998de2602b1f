#pragma once

#include "core/client/DruidOrders.h"
#include "core/operations/actions/Planning.h"

namespace henge {

// The inside of ActionPath. Each sends a planned change and reads the state back. It throws only if it cannot.

struct Executor {
    Planner& planner;
    DruidOrders& orders;
    const std::function<void(int64_t, int64_t)>& progress;
};

ActionOutcome execute(Executor& executor, const CopyChange& change);
ActionOutcome execute(Executor& executor, const MarkSegments& change);
ActionOutcome execute(Executor& executor, const RuleChange& change);
ActionOutcome execute(Executor& executor, const DrainServers& change);
ActionOutcome execute(Executor& executor, const PauseCoordination& change);
ActionOutcome execute(Executor& executor, const MembershipChange& change);

}  // namespace henge
