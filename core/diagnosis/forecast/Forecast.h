#pragma once

#include "core/diagnosis/forecast/RuleReview.h"
#include "core/diagnosis/forecast/Scenario.h"

namespace henge {

// A Holding counts copies here, except in a SegmentFate.

/// What happens from now until the Coordinator has nothing left to do.
struct TierWork {
    Holding loads;
    Holding drops;
    /// From draining servers to others of the tier.
    Holding moves;
    Holding end;
};

struct TierOutlook {
    Name tier;
    Holding now;
    /// On the servers that are lost.
    Holding lost;
    TierWork work;
    /// What would happen with no change.
    TierWork workAnyway;
    /// After the change, and without those that drain.
    int64_t numServers = 0;
    int64_t maxBytes = 0;

    /// A sentence; empty if nothing happens with no change.
    std::string describeWorkAnyway() const;
};

/// Which server takes a copy is the balancer's choice, so `endBytes` is one possible end.
struct ServerOutlook {
    Name server;
    Name tier;
    int64_t maxBytes = 0;
    int64_t nowBytes = 0;
    int64_t endBytes = 0;
    bool isDraining = false;
};

/// Copies that do not get where they should.
struct Unplaced {
    enum class Reason : uint8_t {
        kTierHasNoServers,
        kTooFewServers,
        kServersDecommissioning,
        kNoRoom,
        /// These stay on a draining server.
        kNotDraining,
    };

    Name dataSource;
    Name tier;
    Reason reason = Reason::kNoRoom;
    Holding copies;
    /// How many are short, for the same reason, with no change.
    int64_t numAnyway = 0;
    /// One or two sentences.
    std::string why;

    bool isAlreadySo() const { return copies.numSegments <= numAnyway; }
};

/// Segments of one datasource that share a fate.
struct SegmentFate {
    enum class Reason : uint8_t {
        kDroppedByRule,
        kZeroReplicas,
        kTierHasNoServers,
        /// It keeps a copy, but only in tiers that no Broker watches.
        kBrokerIgnoresTier,
        /// The rest follow from lost servers. No server can take it, or no rule asks for it.
        kNowhereToReload,
        kNoMatchingRule,
        /// It keeps a copy, but queries skip it, since a core partition of its version has none.
        kCorePartitionMissing,
        /// These two end when the Coordinator has loaded it again from deep storage.
        kUntilReloaded,
        kHiddenUntilReloaded,
    };

    Name dataSource;
    Reason reason = Reason::kDroppedByRule;
    /// It happens with no change too.
    bool isAlreadySo = false;
    /// One or two sentences, which name the rule.
    std::string why;
    Holding total;
    std::vector<Interval> intervals;
    std::vector<SegmentId> segments;

    bool isTemporary() const { return reason >= Reason::kUntilReloaded; }
    /// The first few, in UTC.
    std::string describeIntervals() const;
};

struct Forecast {
    /// By the Coordinator's clock.
    Millis date = 0;
    /// Data that is served now, and that queries will miss. The change's doing comes first, and then the worst.
    std::vector<SegmentFate> losses;
    /// Whether or not it is served now.
    std::vector<SegmentFate> markedUnused;
    std::vector<Unplaced> shortfalls;
    std::vector<TierOutlook> tiers;
    std::vector<ServerOutlook> servers;
    std::vector<RuleWarning> warnings;
    /// A sentence for each thing that could not be told. With any, the rest may be too hopeful.
    std::vector<std::string> unknowns;

    /// The change leaves nothing short that was not so already.
    bool fits() const;
    /// The verdict, in one or two sentences.
    std::string summary() const;
    /// Tiers and servers stay as they are.
    void keepOnly(Name dataSource);
};

/// Follows the Coordinator to its end state, once with the change and once without. Call it inside `investigate`, on
/// a snapshot with inventories and used segments; a datasource whose usage was not read is left as it is. It fails
/// with kUnavailable if the rules or the used segments are unknown, and with kInvalidInput for a senseless scenario.
Result<Forecast> forecast(Inquiry& inquiry, const Scenario& scenario);

/// The cluster's rules, or why they are unknown.
Result<RuleBook> rulesOf(Inquiry& inquiry);

Holding totalOf(const std::vector<SegmentFate>& groups);

/// "no-room". Where `explain` has the same cause, it has the same slug.
std::string_view slugOf(Unplaced::Reason reason);
std::string_view slugOf(SegmentFate::Reason reason);

}  // namespace henge
