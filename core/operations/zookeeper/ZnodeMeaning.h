#pragma once

#include <optional>
#include <string>
#include "core/model/SegmentId.h"
#include "core/model/Server.h"

namespace henge {

/// What Druid keeps at a path of ZooKeeper. All is empty for a path that is not Druid's.
struct ZnodeMeaning {
    /// "Load queue"
    std::string_view label;
    std::string_view sentence;
    /// The one that the path names. It may have left.
    std::string server;
    ServerRole role = ServerRole::kHistorical;
    std::optional<SegmentId> segment;
    /// Its children stand for leader, and the lowest number leads.
    bool isElection = false;
    bool listsSegments = false;
};

/// `basePath` is druid.zk.paths.base: "/a/b", or empty for the root.
ZnodeMeaning meaningOfZnode(std::string_view path, std::string_view basePath);

}  // namespace henge
