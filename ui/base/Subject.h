#pragma once

#include <variant>

#include "core/model/SegmentId.h"
#include "core/model/Server.h"

namespace henge {

struct ServerRef {
    Name name;
    ServerRole role = ServerRole::kHistorical;

    bool operator==(const ServerRef&) const = default;
};

/// What the details panel can show.
using Subject = std::variant<std::monostate, SegmentId, ServerRef>;

}  // namespace henge
