#include "core/diagnosis/SegmentWalk.h"

#include <algorithm>
#include <ranges>
#include "core/diagnosis/RuleCauses.h"
#include "core/diagnosis/Sentences.h"

namespace henge {

namespace {

using enum CauseKind;
using Kind = Standing::Kind;

constexpr Millis kRecentDrop = 10 * kMinute;

void add(std::vector<Cause>& causes, std::optional<Cause> cause) {
    const auto isSame = [&](const Cause& other) { return other.kind == cause->kind && other.place == cause->place; };
    if (cause && std::ranges::none_of(causes, isSame)) causes.push_back(std::move(*cause));
}

bool leadsTo(const Route& route, const SegmentId& id) {
    return route.version == id.version && route.partition == id.partition && id.interval.contains(route.interval);
}

}  // namespace

SegmentWalk::SegmentWalk(PlacementModel& model, const CoordinatorState& coordinator, DataSourceView& view,
                         const ProbeOutcomes& probes)
    : model_(model),
      inquiry_(model.inquiry()),
      coordinator_(coordinator),
      view_(view),
      probes_(probes),
      brokers_(BrokerFilter::ofAll(inquiry_)) {
    if (const RuleBook* book = inquiry_.rules()) rules_.emplace(*book, view.dataSource(), inquiry_.coordinatorNow());
}

Trail SegmentWalk::follow(const SegmentId& id) {
    Trail trail{Standing::of(inquiry_, view_, id)};
    if (const ServedSegment* served = view_.findServed(id)) trail.holders = served->holders;
    std::ranges::sort(trail.holders);
    const bool goesOn = checkMetadataAndRules(trail);
    if (goesOn) trail.knowsRule ? checkCopies(trail) : checkCopiesWithoutRule(trail);

    // The chain shows the routes even where they are no cause.
    const auto numCauses = std::ssize(trail.causes);
    checkRoutes(trail);
    if (!goesOn) trail.causes.erase(trail.causes.begin() + numCauses, trail.causes.end());

    const bool isUnroutedForSure = trail.numRouting + trail.numUnasked < trail.numBrokers;
    if (trail.lacksCopies && !view_.knowsAllCopies() && !(trail.holders.empty() && isUnroutedForSure)) {
        std::erase_if(trail.causes,
                      [](const Cause& cause) { return cause.kind >= kNoCoordinator && cause.kind < kNoBroker; });
        trail.probeTargets.clear();
    } else if (trail.lacksCopies && trail.causes.empty()) {
        const bool isBlind = !inquiry_.unknowns().empty();
        trail.causes.push_back({kUnexplained, Certainty::kSuspected,
                                fmt::format("{}, and no known cause fits{}.",
                                            trail.holders.empty() ? "No Historical serves it" : "It has too few copies",
                                            isBlind ? " what could be read" : ""),
                                isBlind ? "Run this again from where the Coordinator can be read."
                                        : "Search the Coordinator's log for the segment's id."});
    }
    std::ranges::stable_sort(trail.causes, {}, &Cause::kind);

    // Without a Coordinator nothing more is known to be wanted than one routed copy.
    const bool knowsWish =
        inquiry_.coordinator().isEmpty() || (trail.knowsRule && trail.standing.kind != Kind::kUnknown);
    if (!trail.causes.empty() || (knowsWish && !trail.lacksCopies && trail.numUnasked == 0))
        trail.isHealthy = trail.causes.empty();
    return trail;
}

bool SegmentWalk::checkMetadataAndRules(Trail& trail) {
    const Standing& standing = trail.standing;
    const SegmentId& id = standing.segment.id;
    add(trail.causes, standing.kind == Kind::kAbsent ? absenceCause(inquiry_, view_, standing)
                                                     : overshadowedCause(inquiry_, view_, standing));
    if (!trail.causes.empty()) return false;
    if (standing.kind == Kind::kUnused) trail.causes.push_back(unusedCause(standing));
    if (!rules_ || standing.kind == Kind::kUnknown) return true;

    trail.rule = rules_->match(id.interval);
    if (trail.rule && trail.rule->rule->effect == Rule::Effect::kUnknown) {
        inquiry_.noteUnknown(
            fmt::format("Henge does not know the type of {}, so it cannot tell which rule wins.", trail.rule->title()));
        return true;
    }
    trail.knowsRule = true;
    if (trail.rule) {
        trail.demand = model_.demandOf(*trail.rule);
        add(trail.notes, unexpectedRuleNote(*rules_, *trail.rule, id, inquiry_.coordinatorNow()));
    }
    std::optional<Cause> cause = ruleCause(model_, *rules_, trail.rule, id);
    if (!cause) return true;
    if (cause->kind == kDroppedByRule) {
        const auto change =
            latestRuleChange(inquiry_, trail.rule->isDefault ? inquiry_.rules()->defaultsKey : id.dataSource);
        if (change) cause->evidence += " Those rules were last changed " + change->describe() + ".";
    }
    trail.causes.push_back(std::move(*cause));
    return false;
}

void SegmentWalk::checkCopies(Trail& trail) {
    SegmentSummary segment = trail.standing.segment;
    segment.numBytes = std::max<int64_t>(segment.numBytes, 0);
    trail.shortfalls = model_.shortfalls(segment, trail.holders, trail.demand);
    trail.lacksCopies = !trail.shortfalls.empty();
    if (!trail.lacksCopies) return;
    const Candidate candidate{segment, trail.holders, trail.demand, trail.standing.numStatedCopies,
                              trail.standing.kind == Kind::kUsed};
    if (auto partial = candidate.isUsed && coordinator_.isAssigning
                           ? partialLoadCause(trail.demand, segment.id, candidate.numStatedCopies)
                           : std::nullopt)
        return add(trail.causes, std::move(partial));

    MissingCopies missing = whyMissing(model_, coordinator_, candidate, trail.shortfalls, probes_);
    for (const Cause& cause : coordinator_.causes) add(trail.causes, cause);
    for (Cause& cause : missing.causes) add(trail.causes, std::move(cause));
    trail.probeTargets = std::move(missing.probeTargets);
    if (!candidate.isUsed) return;
    for (const Shortfall& shortfall : trail.shortfalls)
        add(trail.notes, awaitingTierNote(model_, trail.holders, trail.demand, shortfall));
    suspectDamagedCopy(trail);
}

void SegmentWalk::checkCopiesWithoutRule(Trail& trail) {
    const Standing& standing = trail.standing;
    if (standing.kind == Kind::kUsed && standing.numStatedCopies == 0) {
        return add(trail.causes,
                   Cause{kZeroReplicas, Certainty::kObserved, "The Coordinator gives its replicationFactor as 0.",
                         "Add replicas to its rule, unless it is meant for queries from deep storage."});
    }
    trail.lacksCopies = std::ssize(trail.holders) < std::max(standing.numStatedCopies, 1);
    if (!trail.lacksCopies) return;
    for (const Cause& cause : coordinator_.causes) add(trail.causes, cause);
    for (const QueuePlace& place : model_.placesOf(standing.segment.id)) {
        Cause cause = queueCause(model_, {standing.segment, trail.holders, trail.demand}, place, nullptr);
        std::erase_if(cause.offers, [&](const Offer&) { return cause.kind == kLoadInProgress; });
        add(trail.causes, std::move(cause));
    }
}

void SegmentWalk::suspectDamagedCopy(Trail& trail) {
    for (const Activity& activity : std::views::reverse(*inquiry_.snapshot().activity)) {
        if (activity.time < inquiry_.now() - kRecentDrop) return;
        if (activity.kind != Activity::Kind::kDropped || activity.segment != trail.standing.segment.id) continue;
        const Historical* server = model_.server(activity.server);
        if (!server || std::ranges::count(trail.shortfalls, server->tier, &Shortfall::tier) == 0) continue;
        const std::optional<ProcessProperties> settings = inquiry_.properties(server->name);
        if (!settings || settings->parsed("druid.segmentCache.lazyLoadOnStart") != true) continue;
        return add(trail.causes,
                   Cause{kLocalCopyCorrupt,
                         Certainty::kSuspected,
                         fmt::format("{} dropped a wanted copy at {}. It has druid.segmentCache.lazyLoadOnStart set, "
                                     "and so drops a damaged copy when a query first reads it.",
                                     server->name.str(), formatMoment(activity.time)),
                         "None, if deep storage is sound: the next run loads it afresh.",
                         {},
                         server->name});
    }
}

void SegmentWalk::checkRoutes(Trail& trail) {
    const SegmentSummary& segment = trail.standing.segment;
    trail.numBrokers = static_cast<int32_t>(brokers_.size());
    if (brokers_.empty() && !trail.holders.empty()) trail.causes.push_back(noBrokerCause());
    // A Broker lists no route to a tombstone, since it has no rows.
    if (segment.isTombstone) return;
    for (const BrokerFilter& filter : brokers_) {
        const auto routes = view_.routes(filter.broker(), segment.id.interval);
        const bool isRouted =
            routes && std::ranges::any_of(*routes, [&](const Route& route) { return leadsTo(route, segment.id); });
        trail.numUnasked += routes ? 0 : 1;
        trail.numRouting += isRouted ? 1 : 0;
        if (routes && !isRouted && trail.standing.kind == Kind::kUsed) noteOlderVersion(trail, *routes);
        if (trail.holders.empty()) continue;
        if (!isRouted) {
            for (Cause& cause : whyUnrouted(trail, filter, routes)) add(trail.causes, std::move(cause));
            continue;
        }
        add(trail.notes, straySegment(segment.id, *routes));
        for (Cause& cause : filter.causes(model_, segment.id.dataSource, trail.holders)) {
            if (cause.kind == kRoutingExcludesServer) add(trail.causes, std::move(cause));
        }
    }
}

std::vector<Cause> SegmentWalk::whyUnrouted(const Trail& trail, const BrokerFilter& filter,
                                            const std::optional<std::span<const Route>>& routes) {
    const SegmentSummary& segment = trail.standing.segment;
    std::vector<Cause> causes = filter.causes(model_, segment.id.dataSource, trail.holders);
    if (view_.knowsAllCopies()) add(causes, missingPartition(segment, filter));
    if (!routes) return causes;
    add(causes, straySegment(segment.id, *routes));
    if (!causes.empty() || trail.standing.kind == Kind::kUnused) return causes;

    const auto newer =
        std::ranges::find_if(*routes, [&](const Route& route) { return route.version > segment.id.version; });
    if (newer != routes->end()) {
        return {{kOvershadowed, Certainty::kDerived,
                 fmt::format("The Broker {} routes its interval to the newer version {}.", filter.broker().str(),
                             newer->version.str()),
                 "Usually none."}};
    }
    if (!inquiry_.properties(filter.broker())) {
        return {{kUnexplained, Certainty::kSuspected,
                 fmt::format("{} serves it, but the Broker {} does not route to it, and its settings cannot be read.",
                             listOf(trail.holders), filter.broker().str()),
                 "Check the Broker's druid.broker.segment settings, and its log."}};
    }
    const std::map<Name, int64_t> failures = failedSyncsOf(inquiry_, filter.broker());
    const auto lost = std::ranges::find_if(trail.holders, [&](Name holder) { return failures.contains(holder); });
    const bool isLost = lost != trail.holders.end();
    return {
        {kBrokerViewStale,
         isLost ? Certainty::kObserved : Certainty::kSuspected,
         fmt::format("{} serves it, but the Broker {} does not route to it. {}", listOf(trail.holders),
                     filter.broker().str(),
                     isLost ? fmt::format("Its last {} to {} failed.", countOf(failures.at(*lost), "call"), lost->str())
                            : "That is brief after a load or during a move."),
         isLost ? "Correct the network, TLS or credentials between the two."
                : "Look again. If it lasts, restart the Broker; and keep two replicas.",
         {},
         filter.broker()}};
}

std::optional<Cause> SegmentWalk::missingPartition(const SegmentSummary& segment, const BrokerFilter& filter) {
    SegmentId id = segment.id;
    id.partition = 0;
    const auto isWatched = [&](Name holder) { return filter.watches(*model_.server(holder)); };
    // If the Broker ignores this one's own tier, that is a cause of its own, and hides nothing about the others.
    const bool isOwnWatched = std::ranges::any_of(view_.findServed(segment.id)->holders, isWatched);
    std::vector<int32_t> present;
    for (auto each = view_.served().lower_bound(id);
         each != view_.served().end() && each->first.interval == id.interval && each->first.version == id.version;
         ++each) {
        const std::vector<Name>& holders = each->second.holders;
        if (!each->second.tasks.empty() || (isOwnWatched ? std::ranges::any_of(holders, isWatched) : !holders.empty()))
            present.push_back(each->first.partition);
    }
    const std::vector<int32_t> absent = absentPartitions(segment.numCorePartitions, present);
    if (absent.empty()) return std::nullopt;

    id.partition = absent.front();
    const auto [reason, isNew] = partitionReasons_.try_emplace(id);
    if (isNew) {
        const Trail sibling = follow(id);
        if (!sibling.causes.empty())
            reason->second = fmt::format("The cause for partition {} is {}: {}", id.partition,
                                         slugOf(sibling.causes.front().kind), sibling.causes.front().evidence);
    }
    return corePartitionCause(segment, absent, reason->second);
}

std::optional<Cause> SegmentWalk::straySegment(const SegmentId& id, std::span<const Route> routes) {
    if (!view_.used()) return std::nullopt;
    const auto isListed = [&](const Route& route) {
        return view_.findUsed({id.dataSource, route.interval, route.version, route.partition}) != nullptr;
    };
    // A wide segment is not in the Coordinator's view of a narrow interval, but its server tells.
    for (const Route& route : routes) {
        if (route.version <= id.version || route.isFromTask || route.servers.empty() || isListed(route)) continue;
        view_.readFeed(route.servers.front());
        strays_.reset();
        break;
    }
    if (!strays_) {
        strays_.emplace();
        for (const auto& [servedId, served] : view_.served()) {
            if (!served.holders.empty() && !view_.findUsed(servedId)) strays_->push_back(&served);
        }
    }
    for (const ServedSegment* stray : *strays_) {
        if (stray->id.version <= id.version || !stray->id.interval.overlaps(id.interval)) continue;
        const auto answers = [&](const Route& route) { return leadsTo(route, stray->id); };
        if (stray->isTombstone || std::ranges::any_of(routes, answers))
            return straySegmentCause(stray->id, stray->holders);
    }
    return std::nullopt;
}

void SegmentWalk::noteOlderVersion(Trail& trail, std::span<const Route> routes) {
    const SegmentId& id = trail.standing.segment.id;
    const auto route = std::ranges::find_if(routes, [&](const Route& each) { return each.version < id.version; });
    if (route == routes.end()) return;
    const auto older =
        std::ranges::find_if(*view_.used(), [&](const UsedSegment& each) { return leadsTo(*route, each.id); });
    if (older != view_.used()->end())
        add(trail.notes, olderVersionNote(older->id, route->interval.clippedTo(id.interval)));
}

}  // namespace henge
