#pragma once

#include "core/diagnosis/TierCauses.h"

namespace henge {

/// What came of repeating the Coordinator's order.
struct ProbeOutcome {
    enum class Kind : uint8_t { kFailed, kSucceeded, kNoOutcome, kNotSent };

    Kind kind = Kind::kNotSent;
    /// The server's failureCause, or why the order could not be sent.
    std::string text;
    /// Whether the files open on this machine, if it has their folder. kUnavailable means that they are not in it.
    std::optional<Result<>> openedHere;
};

using ProbeOutcomes = std::map<std::pair<SegmentId, Name>, ProbeOutcome>;

/// How long a probe waits for an outcome.
inline constexpr Millis kProbePatience = 10 * kSecond;

/// `probe` is null if none was sent.
Cause queueCause(PlacementModel& model, const Candidate& candidate, const QueuePlace& place, const ProbeOutcome* probe);

/// For a server that is told to load the segment on every run, and does not serve it.
Cause loadFailureCause(Inquiry& inquiry, const Candidate& candidate, const Historical& server,
                       const ProbeOutcome* probe);

}  // namespace henge
