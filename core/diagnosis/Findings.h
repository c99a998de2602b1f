#pragma once

#include <string>
#include <vector>

#include "core/diagnosis/SegmentState.h"
#include "core/model/ClusterSnapshot.h"

namespace henge {

struct Fault {
    enum class Severity : uint8_t {
        /// Queries fail or miss data.
        kProblem,
        kWarning,
        /// Something could not be read, so all may or may not be well.
        kUnknown,
    };
    enum class Topic : uint8_t { kServers, kSegments, kQueues };

    Severity severity;
    Topic topic;
    std::string title;
    std::string detail;
    /// The state of the segments that it counts, if it counts any.
    std::optional<SegmentState> segmentState;

    bool operator==(const Fault&) const = default;
};

/// What is known to be wrong: one finding for each kind of fault, however many segments or servers share it.
std::vector<Fault> findFaults(const ClusterSnapshot& snapshot, std::optional<Name> onlyDataSource);

/// Those faults, and what cannot be seen from here, the worst first. A part that is still loading gives none.
std::vector<Fault> findTrouble(const ClusterSnapshot& snapshot);

}  // namespace henge
