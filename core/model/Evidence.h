#pragma once

#include <map>
#include <memory>
#include "core/base/Json.h"
#include "core/model/ClusterEvent.h"

namespace henge {

/// Something that a snapshot does not hold, and that one process of the cluster can tell.
struct Question {
    enum class Topic : uint8_t {
        // For the Coordinator.
        kIsLeader,
        kRules,
        kDynamicConfig,
        kRuns,
        kServerSizes,
        kQueueSizes,
        kMissingAtLastRun,
        kAllDataSourceNames,
        /// Of `dataSource`, or of all if that is empty.
        kRuleHistory,
        kConfigHistory,
        /// These take `dataSource`. The first fills `Answer::segments`.
        kUsedSegments,
        kUnusedSegments,
        kServedSegments,
        /// The used ones that overlap `interval`, from the database. It is a POST that only reads.
        kStoredSegments,
        /// These take `segment`.
        kUsedRecord,
        kAnyRecord,
        // For the Overlord; the first takes `dataSource`.
        kTasks,
        kSupervisors,
        // For a Broker; takes `dataSource` and `interval`.
        kRoutes,
        // For a Historical. The first fills `Answer::segments` with those of `dataSource`.
        kFeed,
        kLoadCapabilities,
        /// No read: it orders the load of `record`. Only a probe asks it.
        kLoadOrder,
        // For any process.
        kProperties,
        /// The same with little patience, for a server that is likely gone.
        kPropertiesIfUp,
        kSyncs,
        /// Its release and its JVM's memory.
        kStatus,
        /// For ZooKeeper: how many children each folder under "segments", or under "loadQueue", has.
        kSegmentFolders,
        kQueueFolders,
    };

    /// The most that one answer about unused segments lists.
    static constexpr int64_t kMaxUnused = 5000;

    Topic topic;
    Name server;
    Name dataSource;
    /// Unused and served segments are listed only if they lie wholly inside.
    Interval interval;
    std::string segment;
    std::string record;

    auto operator<=>(const Question&) const = default;
};

struct Answer {
    enum class Outcome : uint8_t {
        kRead,
        /// There is no such thing, or this release has no such call.
        kAbsent,
        kForbidden,
        /// The process answered with an error of its own.
        kFailed,
        /// From here, which does not mean that it is down.
        kUnreachable,
    };

    Outcome outcome = Outcome::kRead;
    /// Unless it was read: one sentence that names the cause.
    std::string problem;
    Json json;
    /// Sorted by id.
    std::vector<UsedSegment> segments;
    /// When it came, by this machine's clock, and how far ahead of that the process's clock is.
    Millis time = 0;
    Millis clockLead = 0;
    /// HTTP's, or 0 if no answer came.
    int status = 0;

    bool isRead() const { return outcome == Outcome::kRead; }
};

using Evidence = std::map<Question, std::shared_ptr<const Answer>>;

}  // namespace henge
