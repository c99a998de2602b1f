#pragma once

#include "core/model/ClusterEvent.h"
#include "core/net/ZooKeeperMirror.h"

namespace henge {

// What Druid writes to ZooKeeper. Each `path` is a node's, and `data` its inflated payload.

/// Reads ".../internal-discovery/ROLE/NAME". Nothing for a role that Henge does not know. The node itself shows that
/// the server is there, so a payload that cannot be read only leaves the details out.
std::optional<Server> readDiscoveryRecord(std::string_view path, std::string_view data);

/// Reads ".../announcements/NAME". Nothing unless it is a Historical's.
std::optional<Server> readAnnouncement(std::string_view path, std::string_view data);

/// Reads ".../loadQueue/NAME/ID". Nothing for a "noop", or a payload that cannot be read.
std::optional<QueueEntry> readLoadQueueEntry(std::string_view path, std::string_view data);

/// Reads a child of ".../segments/NAME", and sorts by id.
Result<std::vector<SegmentSummary>> readServedSegments(std::string_view data);

}  // namespace henge
