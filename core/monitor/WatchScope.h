#pragma once

#include <optional>

#include "core/base/Time.h"
#include "core/model/Name.h"

namespace henge {

/// What to read of a cluster besides its servers. A part that is left out is unknown in the snapshot.
struct WatchScope {
    bool hasInventories = true;
    bool hasUsedSegments = true;
    bool hasLoadQueues = true;
    /// If set, used segments are read for this datasource alone.
    std::optional<Name> dataSource;
    /// The pause between two reads of the Coordinator's queues.
    Millis queuePollPeriod = 2 * kSecond;

    static WatchScope serversOnly() { return {false, false, false}; }
};

}  // namespace henge
