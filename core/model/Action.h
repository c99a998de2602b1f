#pragma once

#include <optional>
#include <variant>
#include <vector>
#include "core/base/Json.h"
#include "core/model/SegmentId.h"

namespace henge {

// What a user can ask Henge to change. These only name the wish; `core/operations/actions` plans and does it.

struct LoadSegments {
    std::vector<SegmentId> segments;
    /// Empty if the user has yet to choose.
    Name server;
    /// For the embedded node, in place of the two above: segments' zips, folders or descriptors.
    std::vector<std::string> files;

    bool operator==(const LoadSegments&) const = default;
};

struct DropSegments {
    std::vector<SegmentId> segments;
    /// Empty for every server that holds them.
    Name server;

    bool operator==(const DropSegments&) const = default;
};

/// Names either segments or an interval.
struct MarkSegments {
    Name dataSource;
    bool isUsed = false;
    std::vector<SegmentId> segments;
    std::optional<Interval> interval;

    bool operator==(const MarkSegments&) const = default;
};

struct SaveRules {
    Name dataSource;
    /// The whole list.
    Json rules;
    /// The list as it was when the user read it.
    std::optional<Json> basedOn;

    bool operator==(const SaveRules&) const = default;
};

struct DrainServers {
    std::vector<Name> servers;
    /// Takes them off the list of decommissioning servers.
    bool isCancel = false;

    bool operator==(const DrainServers&) const = default;
};

struct PauseCoordination {
    /// False resumes it.
    bool isPaused = true;

    bool operator==(const PauseCoordination&) const = default;
};

using Action = std::variant<LoadSegments, DropSegments, MarkSegments, SaveRules, DrainServers, PauseCoordination>;

}  // namespace henge
