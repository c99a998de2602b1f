#include "core/diagnosis/RoutingCauses.h"

#include <algorithm>
#include "core/base/TypedTime.h"
#include "core/diagnosis/Sentences.h"

namespace henge {

namespace {

using enum CauseKind;
using enum Certainty;

constexpr size_t kMaxAbsentPartitions = 500;

std::optional<std::set<Name>> namesIn(const Json& list) {
    if (!list.isArray()) return std::nullopt;
    std::set<Name> names;
    for (const Json& name : list.asArray()) names.emplace(name.isString() ? name.asString() : name.dump());
    return names;
}

}  // namespace

std::vector<BrokerFilter> BrokerFilter::ofAll(Inquiry& inquiry) {
    std::vector<BrokerFilter> filters;
    for (const ServerState& server : inquiry.snapshot().servers) {
        if (server.role != ServerRole::kBroker) continue;
        BrokerFilter& filter = filters.emplace_back();
        filter.broker_ = server.name;
        const std::optional<ProcessProperties> settings = inquiry.properties(server.name);
        if (!settings) continue;
        filter.dataSources_ = namesIn(settings->parsed("druid.broker.segment.watchedDataSources"));
        filter.tiers_ = namesIn(settings->parsed("druid.broker.segment.watchedTiers"));
        filter.ignoredTiers_ =
            namesIn(settings->parsed("druid.broker.segment.ignoredTiers")).value_or(std::set<Name>());
        filter.strategy_ = settings->textOr("druid.broker.select.tier", "");
        if (filter.strategy_ == "strict" || filter.strategy_ == "pooled")
            filter.priorities_ = settings->parsed("druid.broker.select.tier." + filter.strategy_ + ".priorities");
    }
    return filters;
}

std::vector<Cause> BrokerFilter::causes(const PlacementModel& model, Name dataSource,
                                        std::span<const Name> holders) const {
    std::vector<Cause> causes;
    if (!watches(dataSource)) {
        causes.push_back(
            {kBrokerIgnoresDataSource, kDerived,
             fmt::format("The Broker {} has druid.broker.segment.watchedDataSources set to {}, without {}. Its queries "
                         "find no rows there.",
                         broker_.str(), countOf(std::ssize(*dataSources_), "datasource"), quoted(dataSource)),
             "Add the datasource to druid.broker.segment.watchedDataSources, and restart the Broker."});
    }
    std::set<Name> tiers;
    bool isWatched = false;
    bool isSelectable = false;
    for (const Name holder : holders) {
        const Historical* server = model.server(holder);
        if (!server) continue;
        tiers.insert(server->tier);
        isWatched |= watches(*server);
        const bool hasPriority =
            !priorities_.isArray() || std::ranges::count(priorities_.asArray(), Json(server->priority)) > 0;
        isSelectable |= watches(*server) && hasPriority && !server->isCloneTarget;
    }
    if (tiers.empty() || isSelectable) return causes;
    const std::string where =
        "It is served only in " + listOf(tiers, [](Name tier) { return "the tier " + quoted(tier); });
    if (!isWatched) {
        const bool isIgnored = ignoredTiers_.contains(*tiers.begin());
        const char* setting = isIgnored ? "druid.broker.segment.ignoredTiers" : "druid.broker.segment.watchedTiers";
        causes.push_back({kBrokerIgnoresTier,
                          kDerived,
                          fmt::format("{}, which the Broker {} {} {}. Its queries succeed without these rows.", where,
                                      broker_.str(), isIgnored ? "lists in" : "leaves out of", setting),
                          fmt::format("Change {} and restart the Broker, or load a copy in another tier.", setting),
                          {{"Edit the rules", EditRules{dataSource}}},
                          *tiers.begin()});
    } else if (priorities_.isArray()) {
        causes.push_back(
            {kRoutingExcludesServer,
             kDerived,
             fmt::format("{}, and the Broker {} has druid.broker.select.tier={} with the priorities {}, which none of "
                         "its holders has.",
                         where, broker_.str(), strategy_, priorities_.dump()),
             "Add the holders' druid.server.priority to that list, or load a copy on a server that has one of them.",
             {},
             *tiers.begin()});
    } else {
        causes.push_back({kRoutingExcludesServer,
                          kDerived,
                          fmt::format("{}, by targets of cloneServers, which Brokers leave out.", where),
                          "Load a copy on a server that is no clone, or take the server out of cloneServers.",
                          {},
                          *tiers.begin()});
    }
    return causes;
}

Cause noBrokerCause() {
    return {
        kNoBroker, kObserved,
        "ZooKeeper lists no Broker under internal-discovery/BROKER, so nothing answers the queries of applications.",
        "Start a Broker."};
}

Cause corePartitionCause(const SegmentSummary& segment, const std::vector<int32_t>& absent, const std::string& why) {
    SegmentId first = segment.id;
    first.partition = absent.front();
    return {kCorePartitionMissing,
            kDerived,
            fmt::format(
                "Its version has {}, and a Broker routes to none of them until all are served. {} {} {} not. {}",
                countOf(segment.numCorePartitions, "core partition"), absent.size() == 1 ? "Partition" : "Partitions",
                listOf(absent, [](int32_t number) { return std::to_string(number); }),
                absent.size() == 1 ? "is" : "are", why),
            fmt::format("Get partition {} served again, or re-ingest {} UTC.", first.partition,
                        formatRange(first.interval)),
            {{fmt::format("Explain partition {}", first.partition), ExplainSegment{first}}}};
}

Cause straySegmentCause(const SegmentId& stray, std::span<const Name> holders) {
    return {kHiddenByStraySegment,
            kDerived,
            fmt::format("{} has a higher version and is served by {}, so it answers in this one's place. It is not a "
                        "used segment: it was loaded directly, or is unused and not dropped yet.",
                        stray.str(), holders.empty() ? "a server" : listOf(holders)),
            "Drop it. The Coordinator's next run does so, unless coordination is paused or stalled.",
            {{"Drop the stray segment", Action(DropSegments{{stray}})}}};
}

Cause olderVersionNote(const SegmentId& older, const Interval& interval) {
    return {kOlderVersionAnswers,
            kDerived,
            fmt::format("For {} UTC, queries read the older segment {}, because what replaced it is not served whole.",
                        formatRange(interval), older.str()),
            "Get the newer version served. If it was dropped on purpose, mark the older segment unused too.",
            {{"Explain the older segment", ExplainSegment{older}}}};
}

std::vector<int32_t> absentPartitions(int32_t numCorePartitions, std::span<const int32_t> present) {
    std::vector<int32_t> absent;
    for (int32_t number = 0; number < numCorePartitions && absent.size() < kMaxAbsentPartitions; ++number) {
        if (!std::ranges::binary_search(present, number)) absent.push_back(number);
    }
    return absent;
}

}  // namespace henge
