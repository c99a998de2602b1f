#pragma once

#include "core/diagnosis/Cause.h"
#include "core/diagnosis/PlacementModel.h"

namespace henge {

/// Which segments and servers one Broker takes notice of, by its settings.
class BrokerFilter {
public:
    /// One for each Broker. One whose settings cannot be read filters nothing.
    static std::vector<BrokerFilter> ofAll(Inquiry& inquiry);

    Name broker() const { return broker_; }
    bool watches(Name dataSource) const { return !dataSources_ || dataSources_->contains(dataSource); }
    bool watches(const Historical& server) const {
        return !ignoredTiers_.contains(server.tier) && (!tiers_ || tiers_->contains(server.tier));
    }

    /// What its settings hold against a segment with these holders.
    std::vector<Cause> causes(const PlacementModel& model, Name dataSource, std::span<const Name> holders) const;

private:
    Name broker_;
    std::optional<std::set<Name>> dataSources_;
    std::optional<std::set<Name>> tiers_;
    std::set<Name> ignoredTiers_;
    std::string strategy_;
    /// Set if the strategy uses no other servers.
    Json priorities_;
};

Cause noBrokerCause();

/// `why` tells what is known of the first absent partition, as whole sentences.
Cause corePartitionCause(const SegmentSummary& segment, const std::vector<int32_t>& absent, const std::string& why);

Cause straySegmentCause(const SegmentId& stray, std::span<const Name> holders);

Cause olderVersionNote(const SegmentId& older, const Interval& interval);

/// The core partitions that are not among `present`, which is sorted; at most a few hundred.
std::vector<int32_t> absentPartitions(int32_t numCorePartitions, std::span<const int32_t> present);

}  // namespace henge
