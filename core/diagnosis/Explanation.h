#pragma once

#include "core/diagnosis/Cause.h"
#include "core/diagnosis/Fleet.h"

namespace henge {

struct ChainLink {
    enum class State : uint8_t {
        kHolds,
        kBroken,
        /// It lacks something only because an earlier link is broken.
        kBlocked,
        /// It does not matter for this segment.
        kSkipped,
        kUnknown,
    };

    Step step = Step::kPublished;
    State state = State::kSkipped;
    /// A few words: "1 of 2 copies".
    std::string summary;
};

struct ServerVerdict {
    Name server;
    Name tier;
    Verdict verdict = Verdict::kEligible;
    /// "Needs 1.2 GiB, and has 300 MiB free"
    std::string detail;
};

struct Explanation {
    /// The id; for one that cannot be settled, its likeliest reading.
    SegmentId segment;
    /// -1 if unknown.
    int64_t numBytes = -1;
    /// Nothing if no fault was found but part of the chain could not be checked.
    std::optional<bool> isHealthy;
    /// The root cause first. Empty unless it is known not to be healthy.
    std::vector<Cause> causes;
    /// What may puzzle, though it keeps nothing out.
    std::vector<Cause> notes;
    /// One link for each Step, in order.
    std::vector<ChainLink> chain;
    /// Every Historical: by tier, the wanted tiers first.
    std::vector<ServerVerdict> verdicts;
    /// A sentence for each piece of evidence that could not be read.
    std::vector<std::string> unknowns;
    /// The servers that are being told to load it, and to which a probe may repeat that.
    std::vector<Name> probeTargets;
    /// The servers to which a probe repeated the Coordinator's order.
    std::vector<Name> probed;
};

/// The segments of a time range that share a root cause, or are healthy.
struct SegmentGroup {
    /// Sorted.
    std::vector<SegmentId> segments;
    int64_t numBytes = 0;
    /// Of the first of them.
    Explanation example;
};

struct RangeExplanation {
    Name dataSource;
    Interval interval;
    std::optional<bool> isHealthy;
    /// By root cause; the healthy last. A segment that has been replaced is left out.
    std::vector<SegmentGroup> groups;
    /// The parts of the interval for which no segment exists.
    std::vector<Interval> gaps;
    /// If there is a gap: what the ingestion tasks and the supervisor show.
    std::optional<Cause> gapCause;
    std::vector<std::string> unknowns;
};

}  // namespace henge
