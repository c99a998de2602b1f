#pragma once

#include <variant>

#include "core/model/ClusterSnapshot.h"

namespace henge {

/// Whether a source has a list of used segments. Without one, whatever it serves is used or overshadowed.
enum class MetadataStore : uint8_t { kPresent, kNone };

// What a source tells the snapshot. A successful read makes its part live.

struct ServersListed {
    std::vector<Server> servers;
    /// The names of the leading Coordinator and Overlord, if any.
    Name coordinatorLeader;
    Name overlordLeader;
};

/// All that one Historical serves.
struct InventoryListed {
    Name server;
    std::vector<SegmentSummary> segments;
};

struct InventoryChanged {
    Name server;
    SegmentAction action;
    SegmentSummary segment;
};

struct InventoryLost {
    Name server;
    std::string problem;
};

/// An empty `problem` means that it answers again.
struct ReachabilityChanged {
    Name server;
    std::string problem;
};

struct UsedSegment : SegmentSummary {
    bool isOvershadowed = false;
    int16_t numWantedCopies = -1;
};

struct UsedSegmentsListed {
    std::vector<UsedSegment> segments;
    /// A served segment that was first seen after this may be missing only because the list is older.
    Millis askedAt = 0;
    /// If set, the list covers this datasource alone.
    std::optional<Name> onlyDataSource;
};

/// Every server's queue. The snapshot keeps each entry's `firstSeenAt`, and fills in sizes that it knows.
struct QueuesListed {
    std::vector<QueueEntry> entries;
};

/// A Historical said why it could not load a segment, in answer to an order from here.
struct LoadFailureLearned {
    Name server;
    SegmentId segment;
    std::string failure;
};

struct PartLost {
    enum class Part : uint8_t { kServerList, kUsedSegments, kLoadQueues };

    Part part;
    std::string problem;
};

using ClusterEvent = std::variant<ServersListed, InventoryListed, InventoryChanged, InventoryLost, ReachabilityChanged,
                                  UsedSegmentsListed, QueuesListed, LoadFailureLearned, PartLost>;

}  // namespace henge
