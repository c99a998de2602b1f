#include "core/operations/profiles/ConnectionTrial.h"

#include <algorithm>
#include <thread>
#include "core/base/Units.h"
#include "core/client/ClusterRoute.h"
#include "core/operations/ClusterConnection.h"

namespace henge {

namespace {

using Reach = TrialFinding::Reach;
using Topic = Question::Topic;

struct Need {
    const char* part;
    ServerRole role;
    /// Needs the permission that the part needs.
    Topic topic;
    const char* hides;
};

std::vector<Need> needsOf(bool hasZooKeeper) {
    return {
        {"Coordinator", ServerRole::kCoordinator, Topic::kQueueSizes,
         "Used segments, load queues, rules and most explanations are unknown, and actions fail."},
        {"Dynamic config", ServerRole::kCoordinator, Topic::kDynamicConfig,
         "Pauses and drains are unknown. It needs the permission to read CONFIG."},
        {"Overlord", ServerRole::kOverlord, Topic::kSupervisors, "Explanations cannot name tasks or supervisors."},
        {"Brokers", ServerRole::kBroker, Topic::kRoutes,
         "Queries through them fail, and explanations cannot check their routing."},
        {"Historicals", ServerRole::kHistorical, Topic::kPropertiesIfUp,
         hasZooKeeper ? "What they serve is unknown unless ZooKeeper lists it. Their settings are unknown, and direct "
                        "queries, probes, loads and drops fail."
                      : "Their settings are unknown, and direct queries, probes, loads and drops fail. The "
                        "Coordinator tells what they serve."},
    };
}

std::vector<Question> questionsFor(const Need& need, const ClusterSnapshot& snapshot) {
    const bool isForLeader = need.role == ServerRole::kCoordinator || need.role == ServerRole::kOverlord;
    std::vector<Question> questions;
    for (const ServerState& server : snapshot.servers) {
        if (server.role != need.role || (isForLeader && !server.isLeader)) continue;
        // An empty interval of a datasource that need not exist, so that a Broker has nothing to list.
        questions.push_back({need.topic, server.name, need.topic == Topic::kRoutes ? Name("henge") : Name()});
    }
    return questions;
}

TrialFinding judge(const Need& need, const std::vector<Question>& questions, const Evidence& evidence) {
    if (questions.empty()) return {need.part, Reach::kNotReached, "The cluster has none at work.", need.hides};
    int64_t numReached = 0;
    std::string problem;
    for (const Question& question : questions) {
        const Answer& answer = *evidence.at(question);
        // Permissions on a Broker go by datasource, so a 403 for a made-up one shows only that the login worked.
        const bool isReached = answer.isRead() || answer.outcome == Answer::Outcome::kAbsent ||
                               (need.topic == Topic::kRoutes && answer.status == 403);
        numReached += isReached;
        if (!isReached && problem.empty()) problem = answer.problem;
    }
    const std::string tally =
        questions.size() > 1 ? fmt::format("{} of {} answer.", numReached, questions.size()) : std::string();
    if (numReached == std::ssize(questions))
        return {need.part, Reach::kReached, tally.empty() ? questions[0].server.str() + " answers." : tally};
    return {need.part, numReached > 0 ? Reach::kPartly : Reach::kNotReached,
            tally.empty() ? problem : tally + " " + problem, need.hides};
}

TrialFinding judgeEntrance(const ClusterAddress& address, const ClusterSnapshot& snapshot) {
    const char* part = address.url.empty() ? "ZooKeeper" : "URL";
    if (snapshot.serverList.hasData())
        return {part, Reach::kReached, fmt::format("It lists {}.", countOf(std::ssize(snapshot.servers), "server"))};
    const bool missesProxy = address.url.empty() && !address.socksProxy.empty();
    return {part, Reach::kNotReached,
            snapshot.serverList.problem +
                (missesProxy ? " The SOCKS proxy does not carry ZooKeeper; connect through a URL." : ""),
            "Nothing of the cluster can be shown."};
}

}  // namespace

Result<std::vector<TrialFinding>> tryConnection(const ClusterAddress& address, const std::stop_token& stop) {
    return attempt([&] {
        const std::unique_ptr<Connection> connection = orThrow(connectToCluster(address, WatchScope::serversOnly()));
        while (connection->snapshot()->serverList.state == Freshness::State::kLoading) {
            if (stop.stop_requested()) fail(ErrorCode::kCancelled, "The test was cancelled.");
            std::this_thread::sleep_for(std::chrono::milliseconds(20));
        }
        const auto snapshot = connection->snapshot();
        std::vector<TrialFinding> findings{judgeEntrance(address, *snapshot)};
        if (!snapshot->serverList.hasData()) return findings;

        const std::vector<Need> needs = needsOf(address.url.empty());
        std::vector<Question> questions;
        for (const Need& need : needs) std::ranges::copy(questionsFor(need, *snapshot), std::back_inserter(questions));
        const Evidence evidence = connection->gather(questions, stop);
        for (const Need& need : needs) findings.push_back(judge(need, questionsFor(need, *snapshot), evidence));
        if (!address.url.empty()) {
            findings.push_back({"ZooKeeper", Reach::kNotTried, "It is not read through a URL.",
                                "Its tree is not shown, this machine cannot join, and changes show seconds later."});
        }
        return findings;
    });
}

}  // namespace henge
