#pragma once

#include <mutex>
#include "core/operations/Connection.h"
#include "core/operations/actions/ActionLog.h"

namespace henge {

class LocalMember;

/// The one way to change a cluster or the embedded node: plan, confirm, do, read back, log. Every guard is here, so a
/// caller that forgets one is refused. Any thread may call; what takes a stop token blocks.
class ActionPath {
public:
    /// A cluster starts read-only. The log goes into "actions" below `dataFolder`. Only with a `member` can it join.
    ActionPath(std::shared_ptr<Connection> connection, const Path& dataFolder,
               std::shared_ptr<LocalMember> member = nullptr);

    static ActionLog logIn(const Path& dataFolder) { return ActionLog(dataFolder / "actions"); }

    Connection& connection() const { return *connection_; }
    const ActionLog& log() const { return log_; }

    bool allowsChanges() const;
    /// Forbidding them also stops an action under way from sending more.
    void allowChanges(bool isAllowed);

    /// Reads ids as typed, settling those that can be read in several ways.
    Result<std::vector<SegmentId>> identify(const std::vector<std::string>& ids, const std::stop_token& stop) const;

    /// These only read.
    Result<Plan> plan(const Action& action, const std::stop_token& stop) const;
    Result<Plan> planMembership(const MembershipChange& wish, const std::stop_token& stop) const;
    Result<Plan> planUndo(int64_t number, const std::stop_token& stop) const;

    /// Empty if it can be undone here. Does not block.
    std::string obstacleToUndo(const LogEntry& entry) const;

    /// Takes the steps done and their total, on the caller's thread.
    using Progress = std::function<void(int64_t, int64_t)>;

    /// Plans it once more, and does no more than `confirmed` showed. An error means that nothing was sent.
    Result<ActionOutcome> carryOut(
        const Plan& confirmed, const Confirmation& confirmation, const std::stop_token& stop,
        const Progress& progress = [](int64_t, int64_t) {});

private:
    std::shared_ptr<Connection> connection_;
    std::shared_ptr<LocalMember> member_;
    ActionLog log_;
    std::string cluster_;
    std::string clusterKey_;
    mutable std::mutex mutex_;
    /// Has no state while it is read-only.
    std::stop_source permission_{std::nostopstate};
};

}  // namespace henge
