#include "core/diagnosis/CoordinatorCauses.h"

#include <algorithm>
#include "core/diagnosis/Sentences.h"

namespace henge {

namespace {

using enum CauseKind;
using enum Certainty;
using enum Question::Topic;

constexpr Millis kLeaderMemory = 10 * kMinute;
constexpr int64_t kMaxSteadyLeaderChanges = 2;

/// Histories add to evidence that stands without them, so one that cannot be read is no unknown.
std::optional<AuditEntry> latestIn(const Answer* history) {
    if (!history || !history->isRead()) return std::nullopt;
    return attempt([&] { return AuditEntry::latestIn(history->json); }).value_or(std::nullopt);
}

std::optional<Cause> leaderCause(Inquiry& inquiry) {
    const ClusterSnapshot& snapshot = inquiry.snapshot();
    if (std::ranges::count(snapshot.servers, ServerRole::kCoordinator, &Server::role) == 0) {
        return Cause{kNoCoordinator, kObserved,
                     "ZooKeeper lists no Coordinator under internal-discovery/COORDINATOR. Served segments stay "
                     "served, but nothing loads new ones or replaces lost copies.",
                     "Start a Coordinator."};
    }
    const auto unstable = [](std::string evidence) {
        return Cause{kLeaderUnstable, kObserved, std::move(evidence),
                     "Check ZooKeeper's quorum, and the Coordinators' heap and druid.zk.service.sessionTimeoutMs."};
    };
    if (inquiry.coordinator().isEmpty())
        return unstable("ZooKeeper lists a Coordinator, but none of them holds the latch coordinator/_COORDINATOR.");
    // A Coordinator that does not lead answers 404.
    const Answer* answer = inquiry.ask({kIsLeader, inquiry.coordinator()});
    if (answer && answer->json["leader"] == false)
        return unstable(fmt::format("{} holds the latch in ZooKeeper, but says that it does not lead.",
                                    inquiry.coordinator().str()));
    const auto numChanges = std::ranges::count_if(snapshot.leaderChanges,
                                                  [&](Millis time) { return time > inquiry.now() - kLeaderMemory; });
    if (numChanges <= kMaxSteadyLeaderChanges) return std::nullopt;
    return unstable(
        fmt::format("The lead has changed hands {} times in the last {}.", numChanges, formatAge(kLeaderMemory)));
}

Cause pausedCause(Inquiry& inquiry) {
    const std::optional<AuditEntry> change = latestConfigChange(inquiry);
    return {kCoordinationPaused,
            kObserved,
            "The dynamic config has pauseCoordination set, so nothing is loaded, dropped or moved." +
                (change ? " It was last changed " + change->describe() + "." : ""),
            "Set pauseCoordination to false.",
            {{"Resume coordination", Action(PauseCoordination{false})}}};
}

std::optional<Cause> notStartedCause(Inquiry& inquiry) {
    const std::optional<ProcessProperties> settings = inquiry.properties(inquiry.coordinator());
    const Millis delay = settings ? settings->durationOr("druid.coordinator.startDelay", 5 * kMinute) : 5 * kMinute;
    const Millis startedAt =
        std::ranges::find(inquiry.snapshot().servers, inquiry.coordinator(), &Server::name)->startedAt;
    const Millis remaining = startedAt + delay - inquiry.coordinatorNow();
    const std::optional<CoordinatorRuns> runs = inquiry.runs();
    if (runs ? runs->lastStart.has_value() : !settings || remaining <= 0) return std::nullopt;
    return Cause{kCoordinatorNotStarted, runs ? kObserved : kDerived,
                 fmt::format("{} leads, but has not begun a run. It waits for druid.coordinator.startDelay ({}) after "
                             "it takes the lead{}.",
                             inquiry.coordinator().str(), formatAge(delay),
                             remaining > 0 ? ", so for at least " + formatAge(remaining) + " more" : ""),
                 "Wait, or restart it with a shorter druid.coordinator.startDelay."};
}

/// `hasBlocker`: a server is known to fail every run.
std::optional<Cause> stalledCause(Inquiry& inquiry, bool hasBlocker) {
    const std::optional<CoordinatorRuns> runs = inquiry.runs();
    if (!runs || !runs->lastStart) return std::nullopt;
    const Millis period = inquiry.runPeriod();
    const Answer& answer = *inquiry.find({kRuns, inquiry.coordinator()});
    const Millis sinceStart = answer.time + answer.clockLead - *runs->lastStart;
    const std::string lastEnd =
        runs->lastEnd ? "The last run that ended did so at " + formatMoment(*runs->lastEnd) : "No run has ended yet";
    const std::string fix =
        hasBlocker ? "Clear the unreachable server."
                   : "Read the log of " + inquiry.coordinator().str() + " for the error, or take a thread dump.";
    if (sinceStart > 2 * period + 3 * runs->usualDuration + 5 * kSecond) {
        return Cause{
            kCoordinatorStalled, kDerived,
            fmt::format(
                "No run has begun for {}, though druid.coordinator.period is {}, so one is stuck or very slow. {}.",
                formatAge(sinceStart), formatAge(period), lastEnd),
            fix};
    }
    if (runs->lastEnd >= runs->lastStart) return std::nullopt;
    if (!hasBlocker) {
        // A run that is under way looks like one that failed, and so do the runs of a pause that has just been lifted.
        const Millis allowance = 2 * period + kSecond;
        const std::optional<ProcessProperties> settings = inquiry.properties(inquiry.coordinator());
        const Millis startedAt =
            std::ranges::find(inquiry.snapshot().servers, inquiry.coordinator(), &Server::name)->startedAt;
        const Millis firstDue =
            startedAt + (settings ? settings->durationOr("druid.coordinator.startDelay", 5 * kMinute) : 0) + kMinute;
        if (*runs->lastStart - runs->lastEnd.value_or(firstDue) <= allowance) return std::nullopt;
        const std::optional<AuditEntry> change = latestConfigChange(inquiry);
        if (change && *runs->lastStart - change->time <= allowance) return std::nullopt;
    }
    return Cause{kCoordinatorStalled, kDerived,
                 fmt::format("Runs begin every {}, the last at {}, but fail before they end. {}.", formatAge(period),
                             formatMoment(*runs->lastStart), lastEnd),
                 fix};
}

std::string serversWithoutQueue(const ClusterSnapshot& snapshot, const std::set<Name>& queuedServers) {
    std::vector<Name> names;
    for (const ServerState& server : snapshot.servers) {
        if (server.role == ServerRole::kHistorical && !queuedServers.contains(server.name))
            names.push_back(server.name);
    }
    if (names.empty()) return "";
    return fmt::format(
        " It has made no load queue for {}; a server that fails the call for its loadCapabilities fails every run.",
        listOf(names));
}

std::set<Name> keysOf(const Json& object) {
    std::set<Name> keys;
    for (const auto& member : object.asObject()) keys.emplace(member.first);
    return keys;
}

}  // namespace

std::optional<AuditEntry> latestRuleChange(Inquiry& inquiry, Name dataSource) {
    return latestIn(inquiry.ask({kRuleHistory, inquiry.coordinator(), dataSource}));
}

std::optional<AuditEntry> latestConfigChange(Inquiry& inquiry) {
    return latestIn(inquiry.ask({kConfigHistory, inquiry.coordinator()}));
}

std::map<Name, int64_t> failedSyncsOf(Inquiry& inquiry, Name follower) {
    const std::optional<ProcessProperties> settings = inquiry.properties(follower);
    if (!settings || settings->textOr("druid.serverview.type", "http") != "http") return {};
    const auto readFailures = [](const Json& syncs) {
        std::map<Name, int64_t> failures;
        for (const auto& [server, sync] : syncs.asObject()) {
            if (const int64_t count = sync.integerOr("consecutiveFailedAttemptCount", 0); count > 0)
                failures[Name(server)] = count;
        }
        return failures;
    };
    return inquiry.read({kSyncs, follower}, fmt::format("how {} follows the Historicals", follower.str()), readFailures)
        .value_or(std::map<Name, int64_t>());
}

std::optional<Cause> metadataStoreCause(Inquiry& inquiry) {
    const Answer* history = inquiry.ask({kRuleHistory, inquiry.coordinator()});
    if (!history || history->status != 500) return std::nullopt;
    return Cause{kMetadataStoreDown, kDerived,
                 "The Coordinator answers from memory, but gives HTTP 500 for the history of the rules, which it reads "
                 "from the database. It cannot learn of new segments or rules.",
                 "Repair the database at druid.metadata.storage.connector.connectURI."};
}

Cause unreachableServerCause(Name server, int64_t numFailures) {
    return {kServerUnreachable,
            kObserved,
            fmt::format("{} is in ZooKeeper, but the Coordinator's last {} to it failed.", server.str(),
                        numFailures == 1 ? "call" : countOf(numFailures, "call")),
            fmt::format("Correct druid.host, the network, TLS or the credentials of {}; or stop that server.",
                        server.str()),
            {},
            server};
}

CoordinatorState CoordinatorState::of(PlacementModel& model) {
    Inquiry& inquiry = model.inquiry();
    CoordinatorState state;
    const auto add = [&](std::optional<Cause> cause) {
        if (cause) state.causes.push_back(std::move(*cause));
    };
    add(leaderCause(inquiry));
    if (inquiry.coordinator().isEmpty()) return state;

    const DynamicConfig* config = inquiry.config();
    const bool isPaused = config && config->isPaused;
    if (isPaused) add(pausedCause(inquiry));
    std::optional<Cause> notStarted = notStartedCause(inquiry);
    // It makes its queues in its first run, and not while it is paused.
    const bool makesQueues = !isPaused && !notStarted;
    add(std::move(notStarted));

    state.queuedServers = inquiry.read({kQueueSizes, inquiry.coordinator()}, "the sizes of the queues", keysOf);
    state.unsynced = failedSyncsOf(inquiry, inquiry.coordinator());
    std::erase_if(state.unsynced, [&](const auto& entry) { return !model.server(entry.first); });
    bool hasBlocker = false;
    const std::optional<CoordinatorRuns> runs = inquiry.runs();
    for (const auto& [server, numFailures] : state.unsynced) {
        const bool doRunsEnd = !runs || runs->lastEnd >= runs->lastStart;
        if (!makesQueues || doRunsEnd || !state.queuedServers || state.queuedServers->contains(server)) continue;
        Cause& cause = state.causes.emplace_back(unreachableServerCause(server, numFailures));
        cause.evidence += " It has never made a load queue for it, and until it can, every run fails, for all tiers.";
        hasBlocker = true;
    }
    if (std::optional<Cause> stalled = config && !isPaused ? stalledCause(inquiry, hasBlocker) : std::nullopt) {
        if (!hasBlocker && state.queuedServers)
            stalled->evidence += serversWithoutQueue(inquiry.snapshot(), *state.queuedServers);
        add(std::move(stalled));
    }
    state.isAssigning = config && state.causes.empty();
    add(metadataStoreCause(inquiry));
    return state;
}

}  // namespace henge
