#pragma once

#include "app/hengectl/Commands.h"
#include "core/operations/actions/ActionPath.h"

namespace henge {

/// What every command that changes something takes.
struct ActionFlags {
    bool isConfirmed = false;
    bool isDryRun = false;
    std::string comment;
    /// "COUNT@CLUSTER"
    std::optional<std::string> acceptedLoss;

    /// For a drain.
    bool skipsWait = false;
    std::optional<int64_t> maxWaitSeconds;
};

/// Takes one command from its plan to its outcome, and prints both. Everything throws.
class ActionRun {
public:
    /// `scope` is what the plan needs of a cluster.
    ActionRun(const Options& options, const ActionFlags& flags, const WatchScope& scope);

    const ActionPath& path() const { return path_; }

    ExitCode run(const Action& action);
    ExitCode undo(int64_t number);

private:
    /// `drained` are the servers to follow afterwards.
    ExitCode finish(const Plan& plan, const std::vector<Name>& drained);
    ExitCode followDrain(const std::vector<Name>& servers, Json& report) const;
    void say(std::string_view line) const;

    const Options& options_;
    const ActionFlags& flags_;
    ActionPath path_;
};

/// Lists the newest `limit` actions, oldest first.
ExitCode showLog(const Options& options, int64_t limit);

}  // namespace henge
