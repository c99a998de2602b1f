#include "core/operations/actions/DrainWatch.h"

#include <algorithm>
#include <array>
#include "core/base/Units.h"
#include "core/diagnosis/forecast/Forecast.h"
#include "core/operations/Investigation.h"

namespace henge {

namespace {

using State = DrainStatus::State;
using enum Question::Topic;

/// Empty if the Coordinator, too, knows of nothing on the server or on its way there.
std::string doubtAboutEmpty(Inquiry& inquiry, Name server) {
    const auto numQueued =
        inquiry.read({kQueueSizes, inquiry.coordinator()}, "the load queues",
                     [&](const Json& queues) { return queues[server.str()].integerOr("segmentsToLoad", 0); });
    const auto numBytes =
        inquiry.read({kServerSizes, inquiry.coordinator()}, "how full the servers are", [&](const Json& servers) {
            for (const Json& each : servers.asArray()) {
                if (each["host"] == server.str()) return each.integer("currSize");
            }
            return int64_t{-1};
        });
    if (!numQueued || !numBytes) return "the Coordinator cannot confirm that";
    if (*numQueued > 0) return fmt::format("its queue still holds {}", countOf(*numQueued, "load"));
    return *numBytes == 0 ? "" : "the Coordinator does not yet see it so";
}

}  // namespace

std::string_view slugOf(State state) {
    constexpr std::array<std::string_view, 6> kSlugs{"draining",          "stuck",     "unknown",
                                                     "safe-to-terminate", "cancelled", "gone"};
    return kSlugs[static_cast<size_t>(state)];
}

void DrainWatch::findObstacles(Inquiry& inquiry) {
    const Result<Forecast> outlook = forecast(inquiry, {});
    if (!inquiry.isComplete()) return;
    sinceNews_ = {};
    obstacles_.clear();
    if (!outlook) return;
    for (const ServerOutlook& server : outlook->servers) {
        if (!server.isDraining || server.nowBytes == 0) continue;
        // With no change to judge, a warning is about a setting that stops every move.
        if (!outlook->warnings.empty()) obstacles_[server.server] = outlook->warnings.front().text;
        for (const Unplaced& shortfall : outlook->shortfalls) {
            if (shortfall.reason == Unplaced::Reason::kNotDraining && shortfall.tier == server.tier &&
                server.endBytes >= server.nowBytes)
                obstacles_.try_emplace(server.server, shortfall.why);
        }
    }
}

/// A run that began before the drain still treats the server as any other.
bool DrainWatch::mayBeGivenMore(Inquiry& inquiry) {
    const std::optional<CoordinatorRuns> runs = inquiry.runs();
    if (!runs) return sinceStart_.elapsedMillis() < static_cast<double>(runPeriod_);
    if (!runs->lastStart || runs->lastEnd >= runs->lastStart) return false;
    if (!firstRun_) firstRun_ = runs->lastStart;
    return firstRun_ == runs->lastStart;
}

std::vector<DrainStatus> DrainWatch::judge(Inquiry& inquiry) {
    const ClusterSnapshot& snapshot = inquiry.snapshot();
    const DynamicConfig* config = inquiry.config();
    runPeriod_ = inquiry.runPeriod();
    const bool isStill = sinceNews_.elapsedMillis() > static_cast<double>(runPeriod_ + 2 * kPause);
    if (isStill && config && !config->isPaused) findObstacles(inquiry);
    const auto statusOf = [&](Name name) -> DrainStatus {
        if (snapshot.serverList.state != Freshness::State::kLive)
            return {
                name, State::kUnknown, {}, 0, "The cluster's servers are not known. " + snapshot.serverList.problem};
        if (config && !config->decommissioning.contains(name))
            return {name, State::kCancelled, {}, 0, "It is no longer being drained."};
        const ServerState* server = snapshot.findHistorical(name);
        if (!server) return {name, State::kGone, {}, 0, "It has left the cluster."};
        if (server->inventory.state != Freshness::State::kLive)
            return {name, State::kUnknown, {}, 0, "What it serves cannot be read. " + server->inventory.problem};

        const Holding left = server->served;
        const auto status = [&](State state, std::string text) {
            return DrainStatus{name, state, left, 0, std::move(text)};
        };
        if (!config)
            return status(State::kUnknown,
                          inquiry.unknowns().empty() ? "No Coordinator is leading." : inquiry.unknowns().front());
        if (left.numSegments == 0) {
            std::string doubt = doubtAboutEmpty(inquiry, name);
            if (mayBeGivenMore(inquiry) && doubt.empty()) doubt = "a run of the Coordinator may still give it more";
            if (doubt.empty())
                return status(State::kSafeToTerminate,
                              "Safe to terminate: it serves nothing, and will be given nothing.");
            return status(inquiry.unknowns().empty() ? State::kDraining : State::kUnknown,
                          "It is empty, but " + doubt + ".");
        }
        const std::string text =
            fmt::format("{} left, {}.", countOf(left.numSegments, "segment"), formatBytes(left.numBytes));
        if (config->isPaused) return status(State::kStuck, text + " Nothing moves while coordination is paused.");
        const auto obstacle = obstacles_.find(name);
        return obstacle == obstacles_.end() ? status(State::kDraining, text)
                                            : status(State::kStuck, text + " " + obstacle->second);
    };
    std::vector<DrainStatus> statuses;
    std::ranges::transform(servers_, std::back_inserter(statuses), statusOf);
    return statuses;
}

Result<std::vector<DrainStatus>> DrainWatch::look(Connection& connection, const std::stop_token& stop) {
    std::vector<DrainStatus> statuses;
    const auto judgeAll = [&](Inquiry& inquiry) { statuses = judge(inquiry); };
    // Old evidence will do for a progress bar, but not for a last word.
    Result<> result = investigate(connection, 5 * kSecond, stop, judgeAll);
    const auto needsFresh = [](const DrainStatus& each) {
        return each.isFinal() || (each.left && each.left->numSegments == 0);
    };
    if (result && std::ranges::any_of(statuses, needsFresh)) result = investigate(connection, 0, stop, judgeAll);
    if (!result) return tl::make_unexpected(result.error());

    int64_t numLeft = 0;
    for (const DrainStatus& status : statuses) numLeft += status.left ? status.left->numSegments : 0;
    if (std::exchange(numLeft_, numLeft) != numLeft) {
        sinceNews_ = {};
        obstacles_.clear();
    }

    // A load can leave the queue, and reach the feed, between the moments at which one look reads them.
    const std::set<Name> seemedSafe = std::exchange(seemedSafe_, {});
    for (DrainStatus& status : statuses) {
        int64_t& most = numAtStart_[status.server];
        status.numAtStart = most = std::max(most, status.left ? status.left->numSegments : 0);
        if (status.state != State::kSafeToTerminate) continue;
        seemedSafe_.insert(status.server);
        if (seemedSafe.contains(status.server)) continue;
        status.state = State::kDraining;
        status.text = "It is empty; checking that it stays so.";
    }
    return statuses;
}

}  // namespace henge
