#pragma once

#include "core/base/Json.h"
#include "core/model/ClusterEvent.h"
#include "core/net/ZooKeeperMirror.h"

namespace henge {

// What Druid writes to ZooKeeper. Each `path` is a node's, and `data` its inflated payload.

/// Reads ".../internal-discovery/ROLE/NAME". Nothing for a role that Henge does not know. The node itself shows that
/// the server is there, so a payload that cannot be read only leaves the details out.
std::optional<Server> readDiscoveryRecord(std::string_view path, std::string_view data);

/// The same record as the Coordinator repeats it in its list of the cluster, under `role`. Throws for a wrong shape.
std::optional<Server> readListedNode(std::string_view role, const Json& record);

/// An entry of the Coordinator's list of servers, which does not tell the scheme. Throws for a wrong shape.
Server readListedHistorical(const Json& entry, bool usesTls);

/// Reads ".../announcements/NAME". Nothing unless it is a Historical's.
std::optional<Server> readAnnouncement(std::string_view path, std::string_view data);

/// Reads ".../loadQueue/NAME/ID". Nothing for a "noop", or a payload that cannot be read.
std::optional<QueueEntry> readLoadQueueEntry(std::string_view path, std::string_view data);

/// Reads a child of ".../segments/NAME", and sorts by id.
Result<std::vector<SegmentSummary>> readServedSegments(std::string_view data);

}  // namespace henge
