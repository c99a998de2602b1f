#pragma once

#include <absl/container/flat_hash_map.h>
#include "core/diagnosis/QueueOrder.h"
#include "core/diagnosis/RuleChain.h"

namespace henge {

/// The copies that one rule asks for.
struct Demand {
    const PlacedRule* rule = nullptr;
    std::map<Name, int32_t> copiesByTier;

    bool isBroadcast() const { return rule->rule->effect == Rule::Effect::kBroadcast; }
    int64_t numCopies() const;
    /// "Rule 1 (loadForever) asks for 2 copies in the tier hot", with no full stop.
    std::string describe(Name tier) const;
};

struct QueuePlace {
    const Historical* server = nullptr;
    const QueueEntry* entry = nullptr;
    /// From 0.
    size_t position = 0;
    /// Nothing if the server does not tell, in which case one is assumed.
    std::optional<int64_t> numThreads;

    bool hasFailedBefore() const { return entry->numAttempts > 1; }
    bool isWorkedOn() const { return static_cast<int64_t>(position) < numThreads.value_or(1); }
};

/// How a tier that has fewer copies of a segment than it should stands towards it.
struct Shortfall {
    Name tier;
    int32_t numWanted = 0;
    int32_t numServed = 0;
    int32_t numServers = 0;
    std::vector<QueuePlace> queued;
    /// Copies that the tier has servers for, and that are neither served nor queued.
    int32_t numUnplaced = 0;
    /// Servers that could be given one now, counted up to `numUnplaced`.
    int32_t numEligible = 0;
    /// What keeps the others from it, if too few are eligible.
    bool isDecommissioning = false;
    bool lacksRoom = false;
    bool hasFullQueues = false;
    /// A server whose queue it was seen to leave without getting served.
    const Historical* failedOn = nullptr;
};

/// The Coordinator's reasoning, for any number of segments. It forms no sentences, so it is quick.
class PlacementModel {
public:
    explicit PlacementModel(Inquiry& inquiry);
    PlacementModel(const PlacementModel&) = delete;
    PlacementModel& operator=(const PlacementModel&) = delete;

    Inquiry& inquiry() const { return inquiry_; }
    const Fleet& fleet() const { return fleet_; }
    /// Null unless it is a Historical.
    const Historical* server(Name name) const;

    Demand demandOf(const PlacedRule& rule) const { return {&rule, fleet_.wantedBy(*rule.rule)}; }

    std::vector<Shortfall> shortfalls(const SegmentSummary& segment, std::span<const Name> holders,
                                      const Demand& demand);

    /// For a server that neither has the segment nor has it queued.
    Verdict verdictOn(const Historical& server, int64_t numBytes) const;

    /// The queued loads of a segment.
    std::vector<QueuePlace> placesOf(const SegmentId& id);
    const std::vector<RankedEntry>& queueOf(Name server);

private:
    struct Queue {
        std::vector<RankedEntry> ranked;
        absl::flat_hash_map<const QueueEntry*, size_t> positions;
        std::optional<int64_t> numThreads;
    };

    Queue& rankedQueue(Name server);
    void weighCandidates(Shortfall& shortfall, int64_t numBytes, std::span<const Name> holders, bool isBroadcast) const;

    Inquiry& inquiry_;
    Fleet fleet_;
    /// By the address of the interned name.
    absl::flat_hash_map<const std::string*, const Historical*> servers_;
    /// By the id's text, since a queue's ids can be read in more than one way.
    absl::flat_hash_map<std::string_view, std::vector<const QueueEntry*>> loads_;
    absl::flat_hash_map<std::string_view, const Historical*> failures_;
    std::map<Name, Queue> queues_;
    /// For a tier whose servers all take assignments and have exact figures: the most room that one of them has.
    std::map<Name, int64_t> mostRoom_;
};

}  // namespace henge
