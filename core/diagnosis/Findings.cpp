#include "core/diagnosis/Findings.h"

#include <algorithm>
#include <set>

#include "core/base/Units.h"

namespace henge {

namespace {

using enum Fault::Severity;
using enum Fault::Topic;

bool isUnread(const Freshness& part) {
    return part.state == Freshness::State::kStale || part.state == Freshness::State::kUnknown;
}

void findInSegments(const ClusterSnapshot& snapshot, std::optional<Name> onlyDataSource, std::vector<Fault>& findings) {
    if (!snapshot.knowsAllCopies()) return;
    const auto count = [&](int64_t DataSourceSummary::* member, Fault::Severity severity, SegmentState state,
                           std::string_view noun, std::string_view harm) {
        int64_t total = 0;
        std::vector<std::string> names;
        for (const DataSourceSummary& dataSource : snapshot.dataSources) {
            if (onlyDataSource && dataSource.name != *onlyDataSource) continue;
            total += dataSource.*member;
            if (dataSource.*member > 0) names.push_back(dataSource.name.str());
        }
        if (total > 0)
            findings.push_back(
                {severity, kSegments, countOf(total, noun), std::string(harm) + listed(names) + ".", state});
    };
    count(&DataSourceSummary::numUnavailable, kProblem, SegmentState::kUnavailable, "unavailable segment",
          "Queries miss rows of ");
    count(&DataSourceSummary::numUnderReplicated, kWarning, SegmentState::kUnderReplicated, "under-replicated segment",
          "There are fewer copies than the rules ask for in ");
}

void findInQueues(const ClusterSnapshot& snapshot, std::vector<Fault>& findings) {
    const auto isFailed = [](const QueueEntry& entry) { return entry.stage == QueueEntry::Stage::kFailed; };
    const auto latest = std::find_if(snapshot.queue->rbegin(), snapshot.queue->rend(), isFailed);
    if (latest == snapshot.queue->rend()) return;
    findings.push_back(
        {kWarning, kQueues, countOf(std::ranges::count_if(*snapshot.queue, isFailed), "failed load"), latest->failure});
}

void findOverfull(const ClusterSnapshot& snapshot, std::vector<Fault>& findings) {
    std::vector<std::string> names;
    for (const ServerState& server : snapshot.servers) {
        if (server.maxBytes > 0 && server.served.numBytes > server.maxBytes) names.push_back(server.name.str());
    }
    if (names.empty()) return;
    findings.push_back({kWarning, kServers, countOf(std::ssize(names), "cache") + " over the size limit",
                        "Nothing more can load on " + listed(names) + "."});
}

void findInServers(const ClusterSnapshot& snapshot, std::vector<Fault>& findings) {
    const bool isEmbedded = snapshot.servers.size() == 1 && snapshot.servers.front().url.empty();
    if (isEmbedded || snapshot.serverList.state != Freshness::State::kLive) return;
    const auto leadsCoordination = [](const ServerState& server) {
        return server.role == ServerRole::kCoordinator && server.isLeader;
    };
    if (std::ranges::none_of(snapshot.servers, leadsCoordination))
        findings.push_back(
            {kProblem, kServers, "No leading Coordinator", "Nothing loads new segments or replaces lost copies."});
    if (std::ranges::count(snapshot.servers, ServerRole::kBroker, &Server::role) == 0)
        findings.push_back({kProblem, kServers, "No Broker", "Nothing answers the queries of applications."});
}

void findUnreachable(const ClusterSnapshot& snapshot, std::vector<Fault>& findings) {
    // One process can have several roles.
    std::set<Name> names;
    std::string firstCause;
    for (const ServerState& server : snapshot.servers) {
        const bool isUnreadHistorical = server.role == ServerRole::kHistorical && isUnread(server.inventory);
        if (server.unreachableBecause.empty() && !isUnreadHistorical) continue;
        if (names.empty())
            firstCause = server.unreachableBecause.empty() ? server.inventory.problem : server.unreachableBecause;
        names.insert(server.name);
    }
    if (names.empty()) return;
    findings.push_back(
        {kWarning, kServers, countOf(std::ssize(names), "server") + " unreachable from here", firstCause});
}

}  // namespace

std::vector<Fault> findFaults(const ClusterSnapshot& snapshot, std::optional<Name> onlyDataSource) {
    std::vector<Fault> findings;
    findInSegments(snapshot, onlyDataSource, findings);
    findInQueues(snapshot, findings);
    findInServers(snapshot, findings);
    findOverfull(snapshot, findings);
    return findings;
}

std::vector<Fault> findTrouble(const ClusterSnapshot& snapshot) {
    std::vector<Fault> findings = findFaults(snapshot, std::nullopt);
    if (snapshot.serverList.state == Freshness::State::kLive) findUnreachable(snapshot, findings);
    const auto checkRead = [&](const Freshness& part, Fault::Topic topic, const std::string& name) {
        if (isUnread(part))
            findings.push_back(
                {kUnknown, topic, name + (part.hasData() ? " cannot be refreshed" : " are unknown"), part.problem});
    };
    checkRead(snapshot.serverList, kServers, "The servers");
    checkRead(snapshot.usedSegments, kSegments, "The used segments");
    checkRead(snapshot.loadQueues, kQueues, "The load queues");
    std::ranges::stable_sort(findings, {}, &Fault::severity);
    return findings;
}

}  // namespace henge
