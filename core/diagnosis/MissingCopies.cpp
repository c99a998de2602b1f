#include "core/diagnosis/MissingCopies.h"

#include <algorithm>
#include <tuple>
#include "core/diagnosis/AbsentServers.h"
#include "core/diagnosis/Sentences.h"

namespace henge {

namespace {

using enum CauseKind;

constexpr size_t kMaxProbesInTier = 3;

class TierInquiry {
public:
    TierInquiry(PlacementModel& model, const CoordinatorState& coordinator, const Candidate& candidate,
                const Shortfall& shortfall, const ProbeOutcomes& probes, MissingCopies& result)
        : model_(model),
          inquiry_(model.inquiry()),
          coordinator_(coordinator),
          candidate_(candidate),
          shortfall_(shortfall),
          probes_(probes),
          result_(result) {}

    void run() {
        std::vector<Cause> obstacles = eligibilityCauses(model_, candidate_, shortfall_);
        if (!obstacles.empty()) add(undiscoveredServerCauses(model_, coordinator_, shortfall_.tier));
        add(std::move(obstacles));
        add(oversizeQueueCauses(model_, shortfall_.tier, candidate_.segment.id.str().size()));
        if (candidate_.isUsed) {
            for (const QueuePlace& place : shortfall_.queued) examineQueued(place);
        }
        if (shortfall_.numUnplaced == 0) return;
        std::optional<Cause> throttle = throttleCause(model_, candidate_, shortfall_);
        // A backlog that merely might explain it is no cause while nothing is being handed out.
        if (throttle && (throttle->certainty != Certainty::kSuspected ||
                         (coordinator_.isAssigning && shortfall_.numEligible > 0))) {
            add(std::move(*throttle));
        } else if (shortfall_.numEligible > 0) {
            examineEligible();
        }
    }

private:
    void add(Cause cause) {
        const auto isSame = [&](const Cause& other) { return other.kind == cause.kind && other.place == cause.place; };
        const auto hasSame =
            std::ranges::any_of(result_.causes, isSame) || std::ranges::any_of(coordinator_.causes, isSame);
        if (!hasSame) result_.causes.push_back(std::move(cause));
    }

    void add(std::vector<Cause> causes) {
        for (Cause& cause : causes) add(std::move(cause));
    }

    const ProbeOutcome* probeOf(Name server) {
        if (numTargets_++ < kMaxProbesInTier) result_.probeTargets.push_back(server);
        const auto found = probes_.find({candidate_.segment.id, server});
        return found == probes_.end() ? nullptr : &found->second;
    }

    bool reportIfUnsynced(Name server) {
        const auto failures = coordinator_.unsynced.find(server);
        if (failures != coordinator_.unsynced.end()) add(unreachableServerCause(server, failures->second));
        return failures != coordinator_.unsynced.end();
    }

    void examineQueued(const QueuePlace& place) {
        const bool isUnsynced = reportIfUnsynced(place.server->name);
        const ProbeOutcome* probe =
            (place.isWorkedOn() || place.hasFailedBefore()) && !isUnsynced ? probeOf(place.server->name) : nullptr;
        const bool isFailing =
            probe ? probe->kind == ProbeOutcome::Kind::kFailed || probe->kind == ProbeOutcome::Kind::kSucceeded
                  : place.hasFailedBefore();
        add(isFailing ? loadFailureCause(inquiry_, candidate_, *place.server, probe)
                      : queueCause(model_, candidate_, place, probe));
    }

    /// In the order in which the Coordinator tries them.
    std::vector<const Historical*> eligibleServers() const {
        std::vector<const Historical*> servers;
        for (const Historical& server : model_.fleet().tier(shortfall_.tier)) {
            const bool hasIt = std::ranges::count(candidate_.holders, server.name) > 0 ||
                               std::ranges::count(shortfall_.queued, &server, &QueuePlace::server) > 0;
            if (!hasIt && model_.verdictOn(server, candidate_.segment.numBytes) == Verdict::kEligible)
                servers.push_back(&server);
        }
        std::ranges::sort(servers, std::greater(),
                          [](const Historical* server) { return std::tuple(server->freeBytes(), server->name); });
        return servers;
    }

    /// What failed before the Coordinator stopped will fail after it. Nobody orders it now, so no probe may.
    void recallFailure() {
        Cause cause = loadFailureCause(inquiry_, candidate_, *shortfall_.failedOn, nullptr);
        cause.fix = "Once the Coordinator assigns again, probe the load. Or search its log for the segment's id.";
        cause.offers.clear();
        add(std::move(cause));
    }

    void examineEligible() {
        if (shortfall_.failedOn && candidate_.isUsed && !coordinator_.isAssigning) recallFailure();
        const std::vector<const Historical*> servers = eligibleServers();
        const auto numUnsynced =
            std::ranges::count_if(servers, [&](const Historical* server) { return reportIfUnsynced(server->name); });
        if (numUnsynced > 0 || !candidate_.isUsed || !coordinator_.isAssigning ||
            !inquiry_.snapshot().loadQueues.hasData())
            return;
        const auto isOrderable = [&](const Historical* server) { return coordinator_.canOrder(server->name); };
        if (!std::ranges::all_of(servers, isOrderable)) {
            std::vector<Cause> undiscovered = undiscoveredServerCauses(model_, coordinator_, shortfall_.tier);
            if (!undiscovered.empty()) return add(std::move(undiscovered));
        }
        if (const std::optional<std::string> news = newsSinceLastRun(servers)) {
            return add({kNotYetAssigned,
                        Certainty::kDerived,
                        fmt::format("{}. {}", candidate_.demand.describe(shortfall_.tier), *news),
                        fmt::format("Wait for the next run. One begins every {} (druid.coordinator.period).",
                                    formatAge(inquiry_.runPeriod())),
                        {},
                        shortfall_.tier});
        }
        bool hasFailed = false;
        for (size_t index = 0;
             index < std::min<size_t>({servers.size(), kMaxProbesInTier, static_cast<size_t>(shortfall_.numUnplaced)});
             ++index) {
            const ProbeOutcome* probe = probeOf(servers[index]->name);
            hasFailed |= probe && probe->kind == ProbeOutcome::Kind::kFailed;
            add(loadFailureCause(inquiry_, candidate_, *servers[index], probe));
        }
        if (!hasFailed) suspectBalancer();
    }

    /// What no finished run can have acted on.
    std::optional<std::string> newsSinceLastRun(const std::vector<const Historical*>& eligible) {
        if (candidate_.numStatedCopies < 0) return "No run of the Coordinator has seen the segment yet.";
        if (!candidate_.demand.isBroadcast() && candidate_.numStatedCopies != candidate_.demand.numCopies())
            return fmt::format("The last run went by a rule that asked for {} in all.",
                               countOf(candidate_.numStatedCopies, "copy"));

        const std::optional<CoordinatorRuns> runs = inquiry_.runs();
        const bool hasEnded = runs && runs->lastStart && runs->lastEnd >= runs->lastStart;
        const Millis lastRun =
            hasEnded ? *runs->lastStart
                     : (runs && runs->lastStart ? *runs->lastStart : inquiry_.coordinatorNow()) - inquiry_.runPeriod();
        const std::optional<AuditEntry> rules = latestRuleChange(inquiry_);
        const std::optional<AuditEntry> config = latestConfigChange(inquiry_);
        const std::optional<int64_t> numMissing =
            numMissingAtLastRun(inquiry_, shortfall_.tier, candidate_.segment.id.dataSource);
        if (rules && rules->time > lastRun &&
            (rules->key == candidate_.segment.id.dataSource.str() || rules->key == inquiry_.rules()->defaultsKey.str()))
            return "The rules were changed after the last run, " + rules->describe() + ".";
        if (config && config->time > lastRun)
            return "The dynamic config was changed after the last run, " + config->describe() + ".";
        for (const Historical* server : eligible) {
            if (!coordinator_.canOrder(server->name) || server->startedAt > lastRun)
                return server->name.str() + " joined after the last run.";
        }
        if (numMissing == 0)
            return "The tier lacked no copy of this datasource when the last run ended, so this one was lost since.";
        return std::nullopt;
    }

    void suspectBalancer() {
        const DynamicConfig& config = *inquiry_.config();
        const std::optional<ProcessProperties> settings = inquiry_.properties(inquiry_.coordinator());
        const std::string strategy =
            settings ? settings->textOr("druid.coordinator.balancer.strategy", "cost") : "cost";
        if (config.hasSmartLoading || config.usesRoundRobin || strategy == "cost" || strategy == "random") return;
        add({kNoServerChosen,
             Certainty::kSuspected,
             fmt::format("{}, and a server is eligible, but nothing is queued. Round-robin assignment is off, so the "
                         "balancer strategy {} chooses, and it can decline every server.",
                         candidate_.demand.describe(shortfall_.tier), strategy),
             "Set druid.coordinator.balancer.strategy=cost, or turn smartSegmentLoading on.",
             {},
             shortfall_.tier});
    }

    PlacementModel& model_;
    Inquiry& inquiry_;
    const CoordinatorState& coordinator_;
    const Candidate& candidate_;
    const Shortfall& shortfall_;
    const ProbeOutcomes& probes_;
    MissingCopies& result_;
    size_t numTargets_ = 0;
};

}  // namespace

MissingCopies whyMissing(PlacementModel& model, const CoordinatorState& coordinator, const Candidate& candidate,
                         const std::vector<Shortfall>& shortfalls, const ProbeOutcomes& probes) {
    MissingCopies result;
    for (const Shortfall& shortfall : shortfalls)
        TierInquiry(model, coordinator, candidate, shortfall, probes, result).run();
    // Waiting is the cause only where nothing else stands in the way.
    const auto standsInTheWay = [](const Cause& cause) {
        return cause.kind != kNotYetAssigned && cause.kind < kWaitingInQueue;
    };
    if (std::ranges::any_of(result.causes, standsInTheWay))
        std::erase_if(result.causes, [](const Cause& cause) { return cause.kind == kNotYetAssigned; });
    std::ranges::stable_sort(result.causes, {}, &Cause::kind);
    return result;
}

}  // namespace henge
