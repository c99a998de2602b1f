#pragma once

#include "core/base/Files.h"
#include "core/base/Result.h"
#include "core/operations/actions/Plan.h"

namespace henge {

struct LogEntry {
    int64_t number = 0;
    Millis time = 0;
    /// Tells clusters apart, however their addresses were typed.
    std::string clusterKey;
    std::string cluster;
    std::string author;
    std::string comment;
    std::string title;
    ActionOutcome::State state = ActionOutcome::State::kRunning;
    std::string outcome;
    bool hasInverse = false;
    std::optional<Millis> undoDeadline;
    /// Numbers of other entries, or 0.
    int64_t undoes = 0;
    int64_t undoneBy = 0;

    /// For a list: "undone by 7", "undoes 5", "until 2024-03-05 14:30", or nothing.
    std::string undoNote() const;
};

/// Every action, on every cluster. Each has a numbered folder, whose files are only ever replaced whole, so several
/// processes can write, and a crash leaves nothing half written. Everything blocks, and throws kIo.
class ActionLog {
public:
    explicit ActionLog(Path folder) : folder_(std::move(folder)) {}

    /// An entry shows as running for as long as this lives.
    class Writer {
    public:
        int64_t number() const { return entry_.number; }
        void finish(const ActionOutcome& outcome);

    private:
        friend class ActionLog;
        Writer(Path folder, LogEntry entry, const Change& change);

        Path folder_;
        File lock_;
        LogEntry entry_;
    };

    /// Gives the entry its number. It is on disk when this returns.
    Writer begin(LogEntry entry, const Change& change) const;

    /// Oldest first. An entry that cannot be read says so, with the state kUnknown.
    std::vector<LogEntry> entries() const;

    /// What the action changed; or, if its outcome is not known, what it set out to change.
    Change changeOf(int64_t number) const;

private:
    std::vector<int64_t> numbers() const;
    Path folderOf(int64_t number) const;

    Path folder_;
};

}  // namespace henge
