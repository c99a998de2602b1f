#include "core/operations/ClusterHealth.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/base/Units.h"

namespace henge {

std::vector<std::string> problemsIn(const ClusterSnapshot& snapshot, std::optional<Name> dataSource) {
    std::vector<std::string> problems;
    const auto hasServer = [&](auto isWanted) { return std::ranges::any_of(snapshot.servers, isWanted); };
    const bool isEmbedded = snapshot.findHistorical(Name("embedded")) != nullptr;
    if (snapshot.serverList.hasData() && !isEmbedded) {
        if (!hasServer(
                [](const ServerState& each) { return each.role == ServerRole::kCoordinator && each.isLeader; })) {
            problems.emplace_back("No Coordinator is leading, so nothing is loaded or dropped.");
        }
        if (!hasServer([](const ServerState& each) { return each.role == ServerRole::kBroker; })) {
            problems.emplace_back("No Broker is running, so the cluster answers no queries.");
        }
    }
    const bool knowsCopies = snapshot.knowsAllCopies();
    for (const DataSourceSummary& summary : snapshot.dataSources) {
        if (!knowsCopies || (dataSource && summary.name != *dataSource)) continue;
        if (summary.numUnavailable > 0) {
            problems.push_back(fmt::format("{} has {} that no Historical serves.", summary.name.str(),
                                           countOf(summary.numUnavailable, "used segment")));
        }
        if (summary.numUnderReplicated > 0) {
            problems.push_back(fmt::format("{} has {} with fewer copies than its rules ask for.", summary.name.str(),
                                           countOf(summary.numUnderReplicated, "segment")));
        }
    }
    return problems;
}

std::vector<std::string> gapsIn(const ClusterSnapshot& snapshot, const WatchScope& scope) {
    std::vector<std::string> gaps;
    const auto check = [&](const Freshness& part, std::string_view subject) {
        if (part.state == Freshness::State::kLive) return;
        gaps.push_back(fmt::format("{} {}. {}", subject, part.hasData() ? "out of date" : "unknown", part.problem));
    };
    check(snapshot.serverList, "The list of servers is");
    if (scope.hasUsedSegments) check(snapshot.usedSegments, "The used segments are");
    if (scope.hasLoadQueues) check(snapshot.loadQueues, "The load queues are");
    for (const ServerState& server : snapshot.servers) {
        if (scope.hasInventories && server.role == ServerRole::kHistorical) {
            check(server.inventory, fmt::format("What {} serves is", server.name.str()));
        }
    }
    return gaps;
}

}  // namespace henge
