#include "core/diagnosis/forecast/Losses.h"

#include "core/base/Units.h"

namespace henge {

namespace {

using Presence = Settlement::Presence;
using Reason = SegmentFate::Reason;

bool isDropped(const Course& course, size_t row) {
    const PlacedRule* placed = course.rulings.of(row);
    return placed && placed->rule->effect == Rule::Effect::kDrop;
}

Reason reasonForAbsence(const PlacedRule* placed, const Fleet& fleet) {
    if (!placed || placed->rule->effect == Rule::Effect::kUnknown) return Reason::kNoMatchingRule;
    const Rule& rule = *placed->rule;
    if (rule.effect == Rule::Effect::kDrop) return Reason::kDroppedByRule;
    if (rule.effect == Rule::Effect::kBroadcast) return Reason::kNowhereToReload;
    const std::map<Name, int32_t> wanted = fleet.wantedBy(rule);
    if (wanted.empty()) return Reason::kZeroReplicas;
    const bool hasServers =
        std::ranges::any_of(wanted, [&](const auto& each) { return fleet.tiers.contains(each.first); });
    return hasServers ? Reason::kNowhereToReload : Reason::kTierHasNoServers;
}

std::string sentenceFor(Reason reason, const PlacedRule* placed, const Fleet& fleet) {
    switch (reason) {
        case Reason::kDroppedByRule: return fmt::format("Marked unused by {}.", placed->title());
        case Reason::kZeroReplicas: return fmt::format("No copy is wanted by {}.", placed->title());
        case Reason::kTierHasNoServers:
            return fmt::format("No tier of {} has a server, so no copy is kept. {}", placed->title(),
                               describeEmptyTier(fleet.wantedBy(*placed->rule).begin()->first, fleet));
        case Reason::kBrokerIgnoresTier:
            return fmt::format(
                "Still served, but queries skip it: {} leaves copies only in tiers that no Broker watches "
                "(druid.broker.segment.ignoredTiers, watchedTiers).",
                placed->title());
        case Reason::kNowhereToReload:
            return fmt::format("Every copy goes, and no server that {} names can take one.", placed->title());
        case Reason::kNoMatchingRule: return "Every copy goes, and no rule is known to load it again.";
        case Reason::kCorePartitionMissing:
            return "Still served, but queries skip it: a core partition of its version has no copy left.";
        case Reason::kUntilReloaded:
            return "Every copy goes. Queries miss it until it is loaded again from deep storage.";
        case Reason::kHiddenUntilReloaded: break;
    }
    return "Still served, but queries skip it until a core partition of its version is loaded again.";
}

/// Takes rows in order of id.
class Grouper {
public:
    explicit Grouper(const Fleet& fleet) : fleet_(fleet) {}

    void add(const SegmentRow& row, Reason reason, const PlacedRule* placed, bool isAlreadySo) {
        const Rule* rule = placed && reason < Reason::kNoMatchingRule ? placed->rule : nullptr;
        if (row.id.dataSource != dataSource_) positions_.clear();
        dataSource_ = row.id.dataSource;
        const auto [position, isNew] = positions_.try_emplace({reason, rule, isAlreadySo}, groups_.size());
        if (isNew) groups_.push_back({dataSource_, reason, isAlreadySo, sentenceFor(reason, placed, fleet_)});

        SegmentFate& group = groups_[position->second];
        group.total.add(1, row.numBytes);
        group.segments.push_back(row.id);
        const Interval& interval = row.id.interval;
        if (group.intervals.empty() || group.intervals.back().end < interval.start) group.intervals.push_back(interval);
        group.intervals.back().end = std::max(group.intervals.back().end, interval.end);
    }

    std::vector<SegmentFate> finish() {
        std::ranges::stable_sort(groups_, {}, [](const SegmentFate& group) {
            return std::tuple(group.isAlreadySo, group.isTemporary(), -group.total.numBytes);
        });
        return std::move(groups_);
    }

private:
    const Fleet& fleet_;
    Name dataSource_;
    std::map<std::tuple<Reason, const Rule*, bool>, size_t> positions_;
    std::vector<SegmentFate> groups_;
};

/// The tiers that queries can reach.
class BrokerReach {
public:
    BrokerReach(const std::vector<BrokerFilter>& brokers, const Fleet& fleet) : brokers_(brokers) {
        for (const auto& [tier, servers] : fleet.tiers) {
            for (const Historical& server : servers) servers_[server.name] = &server;
        }
    }

    /// Whether a segment that is within reach now ends out of it under this rule.
    bool isLeft(const SegmentRow& row, const PlacedRule* placed, const Fleet& fleet) {
        if (!placed || brokers_.empty()) return false;
        const Name dataSource = row.id.dataSource;
        // Each datasource has its own chain, so a placed rule stands for one datasource and one course.
        const auto [known, isNew] = isOutOfReach_.try_emplace(placed, false);
        if (isNew) {
            bool hasServers = false;
            bool isReached = false;
            for (const auto& [tier, numCopies] : fleet.wantedBy(*placed->rule)) {
                const std::span<const Historical> servers = fleet.tier(tier);
                hasServers |= !servers.empty();
                isReached |= !servers.empty() && reaches(dataSource, servers.front());
            }
            known->second = hasServers && !isReached;
        }
        return known->second &&
               std::ranges::any_of(row.servers, [&](Name holder) { return reaches(dataSource, *servers_.at(holder)); });
    }

private:
    bool reaches(Name dataSource, const Historical& server) const {
        return std::ranges::any_of(
            brokers_, [&](const BrokerFilter& broker) { return broker.watches(dataSource) && broker.watches(server); });
    }

    const std::vector<BrokerFilter>& brokers_;
    std::map<Name, const Historical*> servers_;
    std::map<const PlacedRule*, bool> isOutOfReach_;
};

bool isSameVersion(const SegmentId& left, const SegmentId& right) {
    return left.dataSource == right.dataSource && left.interval == right.interval && left.version == right.version;
}

/// The least presence among the core partitions of one version. A version that already lacks one loses nothing more.
Presence presenceOfCore(const std::vector<const SegmentRow*>& rows, size_t begin, size_t end, const Course& course) {
    const int32_t numCore = rows[begin]->numCorePartitions;
    Presence least = Presence::kThroughout;
    int32_t numServed = 0;
    for (size_t row = begin; row < end && rows[row]->id.partition < numCore; ++row) {
        if (!rows[row]->servers.empty()) ++numServed;
        least = std::min(least, course.end.presence[row]);
    }
    return numServed == numCore ? least : Presence::kThroughout;
}

}  // namespace

std::vector<SegmentFate> findLosses(const std::vector<const SegmentRow*>& rows, const Course& changed,
                                    const Course& unchanged, const std::vector<BrokerFilter>& brokers) {
    BrokerReach reach(brokers, unchanged.fleet);
    Grouper grouper(unchanged.fleet);
    std::map<const PlacedRule*, Reason> reasons;
    for (size_t begin = 0, end = 0; begin < rows.size(); begin = end) {
        while (end < rows.size() && isSameVersion(rows[end]->id, rows[begin]->id)) ++end;
        const Presence core = presenceOfCore(rows, begin, end, changed);
        for (size_t row = begin; row < end; ++row) {
            const SegmentRow& segment = *rows[row];
            if (segment.usage != Usage::kUsed || segment.servers.empty() || segment.isTombstone) continue;
            const Presence own = changed.end.presence[row];
            if (own != Presence::kAbsent && reach.isLeft(segment, changed.rulings.of(row), changed.fleet)) {
                grouper.add(segment, Reason::kBrokerIgnoresTier, changed.rulings.of(row),
                            reach.isLeft(segment, unchanged.rulings.of(row), unchanged.fleet));
                continue;
            }
            if (std::min(own, core) == Presence::kThroughout) continue;

            const PlacedRule* placed = changed.rulings.of(row);
            Reason reason = own == Presence::kThroughout ? Reason::kHiddenUntilReloaded : Reason::kUntilReloaded;
            if (own == Presence::kAbsent) {
                if (!reasons.contains(placed)) reasons[placed] = reasonForAbsence(placed, changed.fleet);
                reason = reasons[placed];
            } else if (core == Presence::kAbsent) {
                reason = Reason::kCorePartitionMissing;
            }
            grouper.add(segment, reason, placed, unchanged.end.presence[row] == Presence::kAbsent);
        }
    }
    return grouper.finish();
}

std::vector<SegmentFate> findMarkedUnused(const std::vector<const SegmentRow*>& rows, const Course& changed,
                                          const Course& unchanged) {
    Grouper grouper(unchanged.fleet);
    for (size_t row = 0; row < rows.size(); ++row) {
        if (isDropped(changed, row))
            grouper.add(*rows[row], Reason::kDroppedByRule, changed.rulings.of(row), isDropped(unchanged, row));
    }
    return grouper.finish();
}

}  // namespace henge
