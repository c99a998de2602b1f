#include <algorithm>
#include "core/base/Units.h"
#include "core/diagnosis/forecast/Forecast.h"
#include "core/operations/actions/Planning.h"

namespace henge {

namespace {

void judgeDrain(Inquiry& inquiry, const std::vector<Name>& servers, Plan& plan) {
    const std::string when = whenCoordinatorActs(inquiry);
    const Result<Forecast> outlook = forecast(inquiry, {.drained = servers});
    if (!inquiry.isComplete()) return;
    const ClusterSnapshot& snapshot = inquiry.snapshot();
    if (outlook) {
        for (const auto& loss : outlook->losses) {
            if (!loss.isAlreadySo)
                plan.endanger(loss.total.numSegments,
                              fmt::format("Queries lose {}. {}", describeSegments(loss.segments), loss.why));
        }
        for (const RuleWarning& warning : outlook->warnings) plan.warn(warning.text);
        noteForecast(inquiry, *outlook, plan);
    } else {
        plan.warn("Whether the other servers can take it all is not known. " + outlook.error().message);
    }

    // A drain moves copies before it drops them, except those that are broadcast.
    const Fleet fleet = Scenario{.drained = servers}.appliedTo(Fleet::of(inquiry));
    const bool keepsAny = std::ranges::any_of(
        fleet.tiers, [](const auto& tier) { return std::ranges::any_of(tier.second, &Historical::takesAssignments); });
    if (!keepsAny && !(outlook && outlook->unknowns.empty()) && plan.numEndangered == 0) {
        plan.endanger(std::max<int64_t>(std::ssize(snapshot.segments), 1),
                      "No Historical would take segments, so any that are broadcast lose every copy.");
    }
    for (const Name name : servers) {
        const ServerState& server = *snapshot.findHistorical(name);
        if (server.inventory.state != Freshness::State::kLive)
            plan.warn(
                fmt::format("{} cannot be called safe to terminate until what it serves can be read.", name.str()));
    }
    plan.note(
        fmt::format("The Coordinator begins to move copies away {}. Each stays served until it has arrived.", when));
}

}  // namespace

Plan planChange(Planner& planner, const DrainServers& change) {
    planner.requireCluster("Draining");
    return planner.judge([&](Inquiry& inquiry, Plan& plan) {
        const DynamicConfig* config = requiredConfig(inquiry);
        if (!config) return;
        DrainServers narrowed{.isCancel = change.isCancel};
        std::vector<std::string> alreadySo;
        for (const Name server : change.servers) {
            const bool isListed = config->decommissioning.contains(server);
            // Druid takes any text, and then drains nothing.
            if (!isListed && !inquiry.snapshot().findHistorical(server) && !(planner.isUndo && change.isCancel)) {
                planner.historicalUrl(server);
                fail(ErrorCode::kUnavailable, "{} has only just joined the cluster; try again.", server.str());
            }
            isListed == change.isCancel ? narrowed.servers.push_back(server) : alreadySo.push_back(server.str());
        }
        if (!narrowed.servers.empty() && change.isCancel) {
            plan.note("What has moved stays where it is, until the balancer evens the servers out again.");
        } else if (!narrowed.servers.empty()) {
            judgeDrain(inquiry, narrowed.servers, plan);
        }
        if (!alreadySo.empty())
            plan.note(fmt::format("{}: {}.", change.isCancel ? "Not being drained" : "Already being drained",
                                  listed(alreadySo)));
        std::vector<std::string> others;
        for (const Name server : config->decommissioning) {
            if (std::ranges::count(change.servers, server) == 0) others.push_back(server.str());
        }
        if (!others.empty())
            plan.note(fmt::format("Also on the list of decommissioning servers, and left there: {}.", listed(others)));
        plan.change = std::move(narrowed);
    });
}

Plan planChange(Planner& planner, const PauseCoordination& change) {
    planner.requireCluster(change.isPaused ? "Pausing" : "Resuming");
    return planner.judge([&](Inquiry& inquiry, Plan& plan) {
        const DynamicConfig* config = requiredConfig(inquiry);
        if (!config) return;
        plan.change = change;
        plan.isNeeded = config->isPaused != change.isPaused;
        if (!plan.isNeeded)
            return plan.note(change.isPaused ? "Coordination is paused already." : "Coordination is not paused.");
        if (change.isPaused) {
            plan.warn(
                "Until it is resumed, new segments are not loaded, ingestion tasks wait to hand them off, lost copies "
                "are not replaced, and drains stand still.");
            return plan.note("What is served stays served, and loads that are already queued go on.");
        }
        plan.note(fmt::format(
            "Within {} the Coordinator applies the rules as they are now, and undoes direct loads and drops.",
            formatAge(std::max(inquiry.runPeriod(), kSecond))));
        const auto latest = inquiry.read({Question::Topic::kConfigHistory, inquiry.coordinator()}, "who paused it",
                                         AuditEntry::latestIn);
        if (latest && *latest) plan.note(fmt::format("Its settings were last changed {}.", (*latest)->describe()));
    });
}

}  // namespace henge
