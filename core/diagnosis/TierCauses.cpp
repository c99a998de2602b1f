#include "core/diagnosis/TierCauses.h"

#include <algorithm>
#include <ranges>
#include "core/base/Nearest.h"
#include "core/diagnosis/Sentences.h"

namespace henge {

namespace {

using enum CauseKind;
using enum Certainty;

constexpr int64_t kLeastSmartThrottle = 100;
constexpr int64_t kSmartThrottlePercent = 5;

Cause emptyTierCause(const PlacementModel& model, const Candidate& candidate, Name tier) {
    std::vector<std::string> tiers;
    tiers.reserve(model.fleet().tiers.size());
    for (const auto& entry : model.fleet().tiers) tiers.push_back(entry.first.str());
    const std::optional<std::string> nearest = nearestName(tier.str(), tiers);
    const std::string others =
        tiers.empty() ? "The cluster has no Historical at all."
                      : fmt::format("The {} {}.", tiers.size() == 1 ? "only tier is" : "tiers are", listed(tiers));
    const std::string start = fmt::format("start Historicals with druid.server.tier={}", tier.str());
    return {kTierHasNoServers,
            kDerived,
            fmt::format("{}, and no Historical is in that tier. {}", candidate.demand.describe(tier), others),
            nearest ? fmt::format("If {} was meant, correct the rule's tieredReplicants. Otherwise {}.",
                                  quoted(Name(*nearest)), start)
                    : fmt::format("{}, or correct the rule's tieredReplicants.", capitalized(start)),
            {candidate.editRules()},
            tier};
}

Cause decommissioningCause(const std::vector<const Historical*>& servers, const std::string& asked, Name tier) {
    std::vector<Name> draining;
    std::vector<Name> clones;
    for (const Historical* server : servers) (server->isDecommissioning ? draining : clones).push_back(server->name);
    Cause cause{kServersDecommissioning, kDerived, asked, "", {}, tier};
    if (!draining.empty()) {
        cause.evidence += fmt::format(" {} could take it, but {} in decommissioningNodes.", listOf(draining),
                                      draining.size() == 1 ? "is" : "are");
        cause.offers.push_back({"Cancel the drain", Action(DrainServers{draining, true})});
    }
    if (!clones.empty())
        cause.evidence += fmt::format(" {} only copies another server, by cloneServers.", listOf(clones));
    cause.fix = fmt::format("Take a server out of {} in the dynamic config, or add Historicals to the tier.",
                            draining.empty() ? "cloneServers" : "decommissioningNodes");
    return cause;
}

/// Replicas, as against first copies and moves. It is too low where other datasources' copies are unknown.
int64_t numQueuedReplicas(PlacementModel& model, Name tier) {
    int64_t count = 0;
    for (const Historical& server : model.fleet().tier(tier))
        count += std::ranges::count(model.queueOf(server.name), RankedEntry::Purpose::kReplica, &RankedEntry::purpose);
    return count;
}

/// The limit in effect, and whether it is exact: smart loading derives it from the number of all used segments.
std::pair<int64_t, bool> throttleLimit(Inquiry& inquiry, const DynamicConfig& config) {
    if (!config.hasSmartLoading) return {config.throttleLimit, true};
    const auto numSegments = static_cast<int64_t>(inquiry.snapshot().segments.size());
    return {std::max(kLeastSmartThrottle, numSegments * kSmartThrottlePercent / 100), numSegments > 0};
}

}  // namespace

std::string describeVerdict(const Historical& server, Verdict verdict, int64_t numBytes, int64_t queueCap) {
    const std::string free = formatBytes(std::max<int64_t>(server.freeBytes(), 0));
    switch (verdict) {
        case Verdict::kDecommissioning:
            return server.isDecommissioning ? "In decommissioningNodes" : "A target in cloneServers";
        case Verdict::kNoRoom: return fmt::format("Needs {}, and has {} free", formatBytes(numBytes), free);
        case Verdict::kQueueFull:
            return fmt::format("{} queued, of at most {}", countOf(server.numQueuedLoads, "load"),
                               formatCount(queueCap));
        case Verdict::kTierNotWanted: return "The rule asks for no copy in this tier";
        default:
            return server.servedBytes ? fmt::format("{} of {} free", free, formatBytes(server.maxBytes))
                                      : "Its fill is unknown";
    }
}

std::vector<Cause> eligibilityCauses(const PlacementModel& model, const Candidate& candidate,
                                     const Shortfall& shortfall) {
    const Name tier = shortfall.tier;
    if (shortfall.numServers == 0) return {emptyTierCause(model, candidate, tier)};
    const std::string asked = fmt::format("{}, which serves {}.", candidate.demand.describe(tier),
                                          shortfall.numServed == 0 ? "none" : formatCount(shortfall.numServed));
    std::vector<Cause> causes;
    if (shortfall.numWanted > shortfall.numServers) {
        causes.push_back(
            {kTooFewServers,
             kDerived,
             fmt::format("{} The tier has only {}, and a server holds one copy.", asked,
                         countOf(shortfall.numServers, "Historical")),
             fmt::format("Lower the rule's tieredReplicants to {}, or add {} to the tier.", shortfall.numServers,
                         countOf(shortfall.numWanted - shortfall.numServers, "Historical")),
             {candidate.editRules()},
             tier});
    }

    std::map<Verdict, std::vector<const Historical*>> others;
    for (const Historical& server : model.fleet().tier(tier)) {
        if (std::ranges::count(candidate.holders, server.name) == 0 &&
            std::ranges::count(shortfall.queued, &server, &QueuePlace::server) == 0)
            others[model.verdictOn(server, candidate.segment.numBytes)].push_back(&server);
    }
    if (shortfall.isDecommissioning)
        causes.push_back(decommissioningCause(others[Verdict::kDecommissioning], asked, tier));
    if (shortfall.lacksRoom) {
        const auto& full = others[others[Verdict::kNoRoom].empty() ? Verdict::kDecommissioning : Verdict::kNoRoom];
        const Historical& best = **std::ranges::max_element(full, {}, &Historical::freeBytes);
        causes.push_back(
            {kNoRoom,
             kDerived,
             fmt::format(
                 "{} The segment takes {}. {}{} has {} free: druid.server.maxSize is {}, it serves {}{}.", asked,
                 formatBytes(candidate.segment.numBytes),
                 full.size() == 1 ? "" : fmt::format("Of the {} servers without room, the emptiest, ", full.size()),
                 best.name.str() + (full.size() == 1 ? "" : ","), formatBytes(std::max<int64_t>(best.freeBytes(), 0)),
                 formatBytes(best.maxBytes), formatBytes(best.servedBytes.value_or(0)),
                 best.queuedBytes > 0 ? ", and " + formatBytes(best.queuedBytes) + " is queued" : ""),
             "Add Historicals, or raise druid.server.maxSize with druid.segmentCache.locations; or keep less data or "
             "fewer replicas in the tier.",
             {candidate.editRules()},
             tier});
    }
    if (shortfall.hasFullQueues) {
        causes.push_back({kQueueFull,
                          kDerived,
                          fmt::format("{} Smart loading is off and maxSegmentsInNodeLoadingQueue is {}: {}.", asked,
                                      formatCount(model.fleet().queueCap),
                                      listOf(others[Verdict::kQueueFull],
                                             [](const Historical* server) {
                                                 return fmt::format("{} has {} queued", server->name.str(),
                                                                    countOf(server->numQueuedLoads, "load"));
                                             })),
                          "See why the head of that queue does not load; or raise maxSegmentsInNodeLoadingQueue, or "
                          "turn smartSegmentLoading on.",
                          {},
                          tier});
    }
    return causes;
}

std::optional<int64_t> numMissingAtLastRun(Inquiry& inquiry, Name tier, std::optional<Name> dataSource) {
    return inquiry.read({Question::Topic::kMissingAtLastRun, inquiry.coordinator()},
                        "the last run's count of missing copies", [&](const Json& byTier) {
                            int64_t total = 0;
                            for (const auto& [name, count] : byTier[tier.str()].asObject())
                                total += !dataSource || name == dataSource->str() ? count.asInteger() : 0;
                            return total;
                        });
}

std::optional<Cause> throttleCause(PlacementModel& model, const Candidate& candidate, const Shortfall& shortfall) {
    Inquiry& inquiry = model.inquiry();
    const DynamicConfig* config = inquiry.config();
    if (!config) return std::nullopt;
    const std::string asked =
        fmt::format("{}, which serves {}.", candidate.demand.describe(shortfall.tier), shortfall.numServed);
    // Each run hands out only so much, so a backlog waits even while the queues look short.
    const int64_t backlog =
        candidate.isUsed ? numMissingAtLastRun(inquiry, shortfall.tier, std::nullopt).value_or(0) : 0;
    if (shortfall.numServed > 0 && !candidate.demand.isBroadcast()) {
        const auto [limit, isExact] = throttleLimit(inquiry, *config);
        const int64_t numReplicas = numQueuedReplicas(model, shortfall.tier);
        if (numReplicas >= limit || backlog > limit) {
            return Cause{
                kReplicationThrottled,
                numReplicas >= limit ? kDerived : kSuspected,
                fmt::format("{} The replicationThrottleLimit in effect is {}{}{}, and the tier has {} queued{}.", asked,
                            isExact ? "" : "at least ", formatCount(limit),
                            config->hasSmartLoading ? " (set by smart loading)" : "", countOf(numReplicas, "replica"),
                            backlog > limit && limit > 0 ? " and lacks " + countOf(backlog, "copy") : ""),
                config->hasSmartLoading ? "Wait: each run queues more."
                : limit > 0             ? "Wait; or raise replicationThrottleLimit, or turn smartSegmentLoading on."
                                        : "Raise replicationThrottleLimit, or turn smartSegmentLoading on.",
                {},
                shortfall.tier};
        }
    }
    const int64_t cap = model.fleet().queueCap;
    if (cap == 0 || shortfall.numEligible == 0 || backlog / shortfall.numServers <= cap) return std::nullopt;
    return Cause{
        kQueueFull,
        kSuspected,
        fmt::format("{} The tier lacks {}, and maxSegmentsInNodeLoadingQueue lets a run queue only {} on each server.",
                    asked, countOf(backlog, "copy"), formatCount(cap)),
        "Wait; or raise maxSegmentsInNodeLoadingQueue, or turn smartSegmentLoading on.",
        {},
        shortfall.tier};
}

}  // namespace henge
