#pragma once

#include "core/operations/actions/Change.h"

namespace henge {

struct Consequence {
    enum class Weight : uint8_t { kNote, kWarning, kDanger };

    Weight weight = Weight::kNote;
    std::string text;
};

/// What an action would do, judged against the cluster as it is now.
struct Plan {
    /// Only what is not yet so.
    Change change;
    /// False if it is all so already.
    bool isNeeded = true;
    std::string title;
    /// As a confirmation must name it.
    std::string cluster;
    /// In the order in which to show them.
    std::vector<Consequence> consequences;
    /// The segments that lose their last copy or get hidden, and those for which that cannot be ruled out.
    int64_t numEndangered = 0;
    /// In place of an order that the Coordinator would undo.
    std::optional<Action> lastingWay;
    std::string lastingWayTitle;
    /// From then on the cluster may delete what this marks unused.
    std::optional<Millis> undoDeadline;
    /// The number of the log entry that it reverts, or 0.
    int64_t undoes = 0;

    void note(std::string text) { consequences.push_back({Consequence::Weight::kNote, std::move(text)}); }
    void warn(std::string text) { consequences.push_back({Consequence::Weight::kWarning, std::move(text)}); }
    void endanger(int64_t numSegments, std::string text) {
        numEndangered += numSegments;
        consequences.push_back({Consequence::Weight::kDanger, std::move(text)});
    }
};

/// What the user says to a plan.
struct Confirmation {
    std::string comment;
    /// If the plan endangers data, these must repeat its `cluster` and `numEndangered`.
    std::string cluster;
    int64_t numEndangered = 0;
};

/// What the cluster showed when it was read back.
struct ActionOutcome {
    enum class State : uint8_t {
        kDone,
        kPartlyDone,
        kFailed,
        /// It could not be read back.
        kUnknown,
        /// These two occur only in the log: its process is still at work, or ended before it could tell.
        kRunning,
        kInterrupted,
    };

    State state = State::kUnknown;
    std::string text;
    /// What did change, or may have.
    std::optional<Change> changed;
    /// Its number in the log; 0 if nothing needed doing.
    int64_t number = 0;
    bool canUndo = false;
};

/// "partly-done"
std::string_view slugOf(ActionOutcome::State state);

}  // namespace henge
