#pragma once

#include <gmock/gmock.h>
#include "core/base/JsonParser.h"
#include "core/operations/ClusterConnection.h"
#include "core/operations/actions/ActionPath.h"
#include "tests/support/ObedientCluster.h"

namespace henge {

using testing::HasSubstr;
using testing::Not;
using State = ActionOutcome::State;

inline std::string textOf(const Plan& plan) {
    std::string text;
    for (const Consequence& each : plan.consequences) text += each.text + "\n";
    return text;
}

inline Confirmation accepting(const Plan& plan) { return {"", plan.cluster, plan.numEndangered}; }

/// An action path on a fake cluster.
class ActionFixture : public testing::Test, protected ObedientCluster {
protected:
    /// Reads the cluster afresh, and allows changes.
    ActionPath& connect() {
        path.emplace(orThrow(readCluster({zooKeeper.address()}, {})), folder.path());
        path->allowChanges(true);
        return *path;
    }

    Plan plan(const Action& action) { return orThrow(connect().plan(action, {})); }
    std::string refusalOf(const Action& action) {
        const Result<Plan> result = connect().plan(action, {});
        return result ? "" : result.error().message;
    }
    ActionOutcome carryOut(const Plan& plan) { return orThrow(path->carryOut(plan, accepting(plan), {})); }
    ActionOutcome undo(const ActionOutcome& outcome) {
        return carryOut(orThrow(connect().planUndo(outcome.number, {})));
    }

    TemporaryFolder folder;
    std::optional<ActionPath> path;
    const Name shop{"shop"};
    const Name one{first.name()};
    const Name two{second.name()};
    const Json monday = segmentJson("shop", 0);
    const Json tuesday = segmentJson("shop", 1);
    const Json newerMonday = segmentJson("shop", 0, "v2");
};

}  // namespace henge
