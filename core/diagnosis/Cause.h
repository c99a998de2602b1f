#pragma once

#include <string>
#include <string_view>
#include "core/model/Action.h"

namespace henge {

/// Why a segment is not where it should be, root causes first. The manual explains each.
enum class CauseKind : uint8_t {
    // Metadata
    kNoSegments,
    kNotPublished,
    kNotInMetadata,
    kOvershadowed,
    kDroppedByRule,
    kMarkedUnused,
    // Rules
    kNoMatchingRule,
    kZeroReplicas,
    kPartialLoad,
    // The Coordinator
    kNoCoordinator,
    kLeaderUnstable,
    kCoordinationPaused,
    kCoordinatorNotStarted,
    kServerUnreachable,
    kCoordinatorStalled,
    kMetadataStoreDown,
    kServerUndiscovered,
    kZnodeTooLarge,
    kNotYetAssigned,
    // Servers
    kTierHasNoServers,
    kTooFewServers,
    kServersDecommissioning,
    kNoRoom,
    kQueueFull,
    kReplicationThrottled,
    kNoServerChosen,
    // The queue
    kWaitingInQueue,
    kLoadInProgress,
    // The load
    kDeepStorageMissing,
    kExtensionMissing,
    kSegmentUnreadable,
    kCacheFull,
    kDownloadFailed,
    kProcessLimits,
    kLoadFailing,
    // Routing
    kNoBroker,
    kBrokerIgnoresDataSource,
    kBrokerIgnoresTier,
    kCorePartitionMissing,
    kHiddenByStraySegment,
    kLocalCopyCorrupt,
    kRoutingExcludesServer,
    kBrokerViewStale,
    kUnexplained,
    // These keep no segment out by themselves.
    kUnexpectedRule,
    kOlderVersionAnswers,
    kAwaitingNewTier,
    kNotDraining,
    kServerStarting,
    kSlowBalancing,
    kUnevenDisks,
    kOverCapacity,
    kUnreachableFromHere,
    kUnknown,
};

enum class Certainty : uint8_t {
    /// Druid states it.
    kObserved,
    /// Recomputed from what Druid states.
    kDerived,
    /// It fits, and so would other causes.
    kSuspected,
};

/// The steps from ingestion to a query's answer.
enum class Step : uint8_t { kPublished, kRule, kCoordinator, kServers, kQueue, kServed, kRouted };

struct EditRules {
    Name dataSource;

    bool operator==(const EditRules&) const = default;
};

struct ExplainSegment {
    SegmentId segment;
    /// Repeats the Coordinator's load order, to learn why it fails.
    bool isProbe = false;

    bool operator==(const ExplainSegment&) const = default;
};

/// A next step that Henge can take.
struct Offer {
    /// For a button: "Mark used".
    std::string label;
    std::variant<Action, EditRules, ExplainSegment> what;

    bool operator==(const Offer&) const = default;
};

struct Cause {
    CauseKind kind = CauseKind::kUnexplained;
    Certainty certainty = Certainty::kDerived;
    /// Whole sentences.
    std::string evidence;
    std::string fix;
    std::vector<Offer> offers;
    /// What it is about, if it is about one tier or one server.
    Name place;

    bool operator==(const Cause&) const = default;
};

/// "no-room". Scripts depend on these.
std::string_view slugOf(CauseKind kind);
/// "No server has room"
std::string_view titleOf(CauseKind kind);
/// The same, with its tier or server.
std::string titleOf(const Cause& cause);
Step stepOf(CauseKind kind);

/// "derived"
std::string_view certaintyName(Certainty certainty);
/// "Published"
std::string_view stepName(Step step);

}  // namespace henge
