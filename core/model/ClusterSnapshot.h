#pragma once

#include <absl/container/btree_map.h>

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/model/SegmentTable.h"
#include "core/model/Server.h"

namespace henge {

/// How far one part of a snapshot can be trusted. A part that could not be read is unknown, never empty.
struct Freshness {
    enum class State : uint8_t {
        /// The first read is under way.
        kLoading,
        kLive,
        /// It was read before, and the snapshot keeps that; it was last true at `asOf`.
        kStale,
        /// It has never been read.
        kUnknown,
    };

    State state = State::kLoading;
    Millis asOf = 0;
    /// For kStale and kUnknown: one sentence that names the cause.
    std::string problem;

    bool hasData() const { return state == State::kLive || state == State::kStale; }
};

struct Holding {
    int64_t numSegments = 0;
    int64_t numBytes = 0;

    /// `count` may be negative. Sizes come from other programs, so absurd ones wrap and do not overflow.
    void add(int64_t count, int64_t bytesEach) {
        numSegments += count;
        numBytes = static_cast<int64_t>(numBytes + static_cast<uint64_t>(count) * bytesEach);
    }
    bool operator==(const Holding&) const = default;
};

struct ServerState : Server {
    bool isLeader = false;
    /// The rest is for Historicals.
    Freshness inventory;
    /// Set when it cannot be called from here, though ZooKeeper may still tell what it serves.
    std::string unreachableBecause;
    Holding served;
    /// Each snapshot copies it, so it is kept in few allocations.
    absl::btree_map<Name, Holding> servedByDataSource;
};

struct DataSourceSummary {
    Name name;
    /// From its first segment's start to its last one's end.
    Interval span;
    /// Each segment once, whatever its number of copies.
    Holding segments;
    /// Every served copy.
    Holding copies;
    /// Used, not overshadowed, wanted, and served nowhere.
    int64_t numUnavailable = 0;
    /// Served, but by fewer servers than its rule asks for.
    int64_t numUnderReplicated = 0;
};

struct QueueEntry {
    enum class Stage : uint8_t {
        /// In a cluster this covers work under way too, since Druid does not tell them apart.
        kQueued,
        kWorking,
        kFailed,
    };

    Name server;
    SegmentAction action = SegmentAction::kLoad;
    /// The segment's id; for a file whose id is not known yet, its path.
    std::string subject;
    std::optional<SegmentId> segment;
    /// -1 if unknown.
    int64_t numBytes = -1;
    Stage stage = Stage::kQueued;
    /// From 0 to 1, where the server tells.
    std::optional<double> progress;
    /// For kFailed the reason; otherwise the last one known, if any.
    std::string failure;
    Millis firstSeenAt = 0;
    /// How many times it was seen to enter the queue without getting served.
    int32_t numAttempts = 1;

    bool operator==(const QueueEntry&) const = default;
};

/// Something that happened while Henge watched.
struct Activity {
    enum class Kind : uint8_t { kLoaded, kDropped, kFailed, kServerArrived, kServerLeft };

    /// Rises by one with each.
    uint64_t serial = 0;
    Millis time = 0;
    Kind kind = Kind::kLoaded;
    Name server;
    /// A segment's id, a path, or a server's role.
    std::string subject;
    std::optional<SegmentId> segment;
    int64_t numBytes = -1;
    /// For kFailed, the reason.
    std::string detail;
};

/// Totals at one moment, for charts. They hold until the next sample.
struct LoadSample {
    Millis time = 0;
    int64_t numToLoad = 0;
    int64_t numToDrop = 0;
    Holding copies;

    bool operator==(const LoadSample&) const = default;
};

/// One immutable picture of a cluster, or of the embedded node.
struct ClusterSnapshot {
    /// Rises with every change; `segmentsRevision` only when `segments` changes.
    uint64_t revision = 0;
    uint64_t segmentsRevision = 0;

    /// The embedded node alone, with no Coordinator, rules or Broker.
    bool isStandalone = false;

    Freshness serverList;
    Freshness usedSegments;
    Freshness loadQueues;

    /// By role, then name.
    std::vector<ServerState> servers;
    /// When another Coordinator took the lead while Henge watched: the last few times, oldest first.
    std::vector<Millis> leaderChanges;
    SegmentTable segments;
    /// By name.
    std::vector<DataSourceSummary> dataSources;
    /// By server. The embedded node's failures stay until they are retried or cleared.
    std::shared_ptr<const std::vector<QueueEntry>> queue = std::make_shared<std::vector<QueueEntry>>();

    /// Both are bounded, and oldest first.
    std::shared_ptr<const std::vector<Activity>> activity = std::make_shared<std::vector<Activity>>();
    std::shared_ptr<const std::vector<LoadSample>> samples = std::make_shared<std::vector<LoadSample>>();

    const ServerState* findHistorical(Name name) const;

    /// Every part has been read or has failed, so a screenshot or a command need not wait longer.
    bool isSettled() const;

    /// Every Historical's inventory has been read. Until then a segment that seems to lack copies may have them.
    bool knowsAllCopies() const;
};

}  // namespace henge
