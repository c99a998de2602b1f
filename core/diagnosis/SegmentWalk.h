#pragma once

#include "core/diagnosis/Explanation.h"
#include "core/diagnosis/MissingCopies.h"
#include "core/diagnosis/RoutingCauses.h"
#include "core/diagnosis/Standing.h"

namespace henge {

/// What a walk found on its way from the metadata to the Brokers.
struct Trail {
    Standing standing;
    /// Null if none matches, or if the rules are unknown.
    const PlacedRule* rule = nullptr;
    bool knowsRule = false;
    Demand demand;
    std::vector<Name> holders;
    std::vector<Shortfall> shortfalls;
    bool lacksCopies = false;
    /// Of the Brokers: all, those that route to it, and those that could not be asked.
    int32_t numBrokers = 0;
    int32_t numRouting = 0;
    int32_t numUnasked = 0;

    std::vector<Cause> causes;
    std::vector<Cause> notes;
    std::vector<Name> probeTargets;
    std::optional<bool> isHealthy;
};

/// Follows segments of one datasource and interval through every step that can keep them from queries.
class SegmentWalk {
public:
    SegmentWalk(PlacementModel& model, const CoordinatorState& coordinator, DataSourceView& view,
                const ProbeOutcomes& probes);

    Trail follow(const SegmentId& id);

private:
    /// False if nothing further matters.
    bool checkMetadataAndRules(Trail& trail);
    void checkCopies(Trail& trail);
    void checkCopiesWithoutRule(Trail& trail);
    void suspectDamagedCopy(Trail& trail);
    void checkRoutes(Trail& trail);
    std::vector<Cause> whyUnrouted(const Trail& trail, const BrokerFilter& filter,
                                   const std::optional<std::span<const Route>>& routes);
    std::optional<Cause> missingPartition(const SegmentSummary& segment, const BrokerFilter& filter);
    std::optional<Cause> straySegment(const SegmentId& id, std::span<const Route> routes);
    void noteOlderVersion(Trail& trail, std::span<const Route> routes);

    PlacementModel& model_;
    Inquiry& inquiry_;
    const CoordinatorState& coordinator_;
    DataSourceView& view_;
    const ProbeOutcomes& probes_;
    std::optional<RuleChain> rules_;
    std::vector<BrokerFilter> brokers_;
    /// Why each absent partition is absent.
    std::map<SegmentId, std::string> partitionReasons_;
    std::optional<std::vector<const ServedSegment*>> strays_;
};

}  // namespace henge
