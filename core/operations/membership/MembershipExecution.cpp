#include <thread>
#include "core/operations/actions/Execution.h"
#include "core/operations/membership/MembershipPlans.h"

namespace henge {

namespace {

using State = ActionOutcome::State;

/// Longer than a session of ZooKeeper, since a crash may have left the name taken.
constexpr Millis kLongestJoin = 45 * kSecond;

LocalMember& memberOf(const Planner& planner) {
    if (!planner.member) fail(ErrorCode::kUnsupported, "Only the window joins and leaves a cluster.");
    return *planner.member;
}

ActionOutcome join(Executor& executor, LocalMember& member, const MembershipChange& change) {
    const Planner& planner = executor.planner;
    const auto cluster = planner.connection.snapshot();
    const Result<> begun =
        attempt([&] { member.join(change.terms, [&](const SegmentId& id) { return isStillUsed(*cluster, id); }); });
    if (!begun) return {State::kFailed, "This machine did not join. " + begun.error().message};

    const Name self = change.terms.server();
    for (const Stopwatch waited; !planner.stop.stop_requested() && waited.elapsedMillis() < kLongestJoin;) {
        const MemberStatus status = member.status();
        if (status.stage == MemberStatus::Stage::kWithdrawn) break;
        if (status.stage == MemberStatus::Stage::kMember && planner.connection.snapshot()->findHistorical(self)) {
            return {State::kDone,
                    fmt::format("The cluster lists this machine as {}, in the tier {}.", self.str(),
                                change.terms.tier.str()),
                    change};
        }
        std::this_thread::sleep_for(std::chrono::milliseconds(20));
    }
    std::string reason = planner.stop.stop_requested() ? "It was stopped." : member.status().reason;
    if (reason.empty()) reason = "Its announcement did not show in ZooKeeper.";
    member.leave();
    return {State::kFailed, "This machine did not join. " + reason};
}

}  // namespace

Plan planChange(Planner& planner, const MembershipChange& change) {
    const LocalMember& member = memberOf(planner);
    return change.isJoin ? planJoin(planner, member, change.terms) : planLeave(*planner.connection.snapshot(), member);
}

ActionOutcome execute(Executor& executor, const MembershipChange& change) {
    LocalMember& member = memberOf(executor.planner);
    if (change.isJoin) return join(executor, member, change);
    const bool isCutOff = member.status().stage == MemberStatus::Stage::kZooKeeperAway;
    member.leave();
    return {State::kDone,
            isCutOff ? "This machine has left. ZooKeeper was away, and forgets the node when its session expires."
                     : "This machine has left the cluster, and only observes it again.",
            change};
}

}  // namespace henge
