#include "core/diagnosis/Chain.h"

#include <algorithm>
#include "core/diagnosis/Sentences.h"

namespace henge {

namespace {

using enum ChainLink::State;
using Kind = Standing::Kind;

struct Reading {
    ChainLink::State state;
    std::string summary;
};

/// Each step as it stands if no cause lies in it.
class ChainReader {
public:
    ChainReader(PlacementModel& model, const CoordinatorState& coordinator, const Trail& trail)
        : inquiry_(model.inquiry()),
          coordinator_(coordinator),
          trail_(trail),
          places_(model.placesOf(trail.standing.segment.id)) {}

    Reading read(Step step) const {
        switch (step) {
            case Step::kPublished: return published();
            case Step::kRule: return rule();
            case Step::kCoordinator: return coordinator();
            case Step::kServers: return servers();
            case Step::kQueue: return queue();
            case Step::kServed: return served();
            case Step::kRouted: break;
        }
        return routed();
    }

private:
    bool isWanted() const { return trail_.demand.numCopies() > 0; }
    bool isRuled() const {
        return trail_.standing.kind != Kind::kAbsent &&
               (trail_.causes.empty() || trail_.causes.front().kind != CauseKind::kOvershadowed);
    }

    Reading published() const {
        if (trail_.standing.kind == Kind::kUnknown) return {kUnknown, "Unknown"};
        if (trail_.standing.kind == Kind::kUnused) return {kBlocked, "Unused"};
        return {kHolds, trail_.standing.segment.isTombstone ? "Used; a tombstone" : "Used"};
    }

    Reading rule() const {
        if (!isRuled()) return {kSkipped, "Not applied"};
        if (!trail_.knowsRule || !trail_.rule) return {kUnknown, "Unknown"};
        return {kHolds, capitalized(trail_.rule->title())};
    }

    Reading coordinator() const {
        if (!coordinator_.causes.empty()) return {kSkipped, std::string(titleOf(coordinator_.causes.front().kind))};
        if (!coordinator_.isAssigning) return {kUnknown, "Unknown"};
        return {kHolds, "Runs every " + formatAge(inquiry_.runPeriod())};
    }

    Reading servers() const {
        if (!isWanted())
            return trail_.knowsRule || !isRuled() ? Reading{kSkipped, "None wanted"} : Reading{kUnknown, "Unknown"};
        return {kHolds, listOf(trail_.demand.copiesByTier, [](const auto& entry) {
                    return fmt::format("{} in {}", entry.second, entry.first.str());
                })};
    }

    Reading queue() const {
        if (!places_.empty()) return {kHolds, "Queued on " + places_.front().server->name.str()};
        if (!trail_.lacksCopies) return {isWanted() ? kHolds : kSkipped, "Nothing to load"};
        if (!inquiry_.snapshot().loadQueues.hasData()) return {kUnknown, "Unknown"};
        const bool isOrdered = std::ranges::any_of(trail_.causes, [](const Cause& cause) {
            return stepOf(cause.kind) == Step::kServed && cause.kind != CauseKind::kUnexplained;
        });
        return isOrdered ? Reading{kHolds, "Ordered on every run"} : Reading{kBlocked, "Not queued"};
    }

    Reading served() const {
        const auto numCopies = std::ssize(trail_.holders);
        if (!isWanted())
            return {numCopies > 0 ? kHolds : kBlocked, numCopies > 0 ? countOf(numCopies, "copy") : "No copy"};
        int64_t numMissing = 0;
        for (const Shortfall& shortfall : trail_.shortfalls) numMissing += shortfall.numWanted - shortfall.numServed;
        const int64_t numWanted = trail_.demand.numCopies();
        const std::string elsewhere =
            numCopies > numWanted - numMissing ? fmt::format(", and {} more", numCopies - numWanted + numMissing) : "";
        return {numMissing == 0         ? kHolds
                : trail_.causes.empty() ? kUnknown
                                        : kBlocked,
                fmt::format("{} of {}{}", numWanted - numMissing, countOf(numWanted, "copy"), elsewhere)};
    }

    Reading routed() const {
        if (trail_.standing.segment.isTombstone) return {kSkipped, "It has no rows"};
        if (trail_.numBrokers == 0) return {kBlocked, "No Broker"};
        if (trail_.numUnasked > 0) return {kUnknown, countOf(trail_.numUnasked, "Broker") + " not asked"};
        return {trail_.numRouting == trail_.numBrokers ? kHolds : kBlocked,
                fmt::format("By {} of {}", trail_.numRouting, countOf(trail_.numBrokers, "Broker"))};
    }

    Inquiry& inquiry_;
    const CoordinatorState& coordinator_;
    const Trail& trail_;
    std::vector<QueuePlace> places_;
};

std::vector<ServerVerdict> verdictsOn(PlacementModel& model, const Trail& trail) {
    const int64_t numBytes = std::max<int64_t>(trail.standing.segment.numBytes, 0);
    const std::vector<QueuePlace> places = model.placesOf(trail.standing.segment.id);
    std::vector<ServerVerdict> verdicts;
    for (const auto& [tier, servers] : model.fleet().tiers) {
        for (const Historical& server : servers) {
            ServerVerdict& each = verdicts.emplace_back(ServerVerdict{server.name, tier});
            const auto place = std::ranges::find(places, &server, &QueuePlace::server);
            const bool isWanted = trail.demand.copiesByTier.contains(tier);
            if (std::ranges::binary_search(trail.holders, server.name)) {
                each.verdict = Verdict::kServes;
            } else if (place != places.end()) {
                each.verdict = Verdict::kQueued;
            } else {
                each.verdict = isWanted ? model.verdictOn(server, numBytes) : Verdict::kTierNotWanted;
            }
            each.detail = each.verdict == Verdict::kQueued
                              ? fmt::format("Number {} of {} in its queue", place->position + 1,
                                            formatCount(std::ssize(model.queueOf(server.name))))
                          : each.verdict == Verdict::kTierNotWanted && !trail.knowsRule
                              ? "No rule is known to want it here"
                              : describeVerdict(server, each.verdict, numBytes, model.fleet().queueCap);
        }
    }
    std::ranges::stable_partition(
        verdicts, [&](const ServerVerdict& each) { return trail.demand.copiesByTier.contains(each.tier); });
    return verdicts;
}

}  // namespace

Explanation explanationOf(PlacementModel& model, const CoordinatorState& coordinator, Trail trail) {
    Explanation explanation{.segment = trail.standing.segment.id,
                            .numBytes = trail.standing.segment.numBytes,
                            .isHealthy = trail.isHealthy,
                            .verdicts = verdictsOn(model, trail)};
    const ChainReader reader(model, coordinator, trail);
    for (const Step step : {Step::kPublished, Step::kRule, Step::kCoordinator, Step::kServers, Step::kQueue,
                            Step::kServed, Step::kRouted}) {
        const auto cause =
            std::ranges::find_if(trail.causes, [&](const Cause& each) { return stepOf(each.kind) == step; });
        Reading reading =
            cause == trail.causes.end() ? reader.read(step) : Reading{kBroken, std::string(titleOf(cause->kind))};
        explanation.chain.push_back({step, reading.state, std::move(reading.summary)});
    }
    explanation.causes = std::move(trail.causes);
    explanation.notes = std::move(trail.notes);
    explanation.probeTargets = std::move(trail.probeTargets);
    explanation.unknowns = model.inquiry().unknowns();
    return explanation;
}

}  // namespace henge
