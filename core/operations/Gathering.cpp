#include "core/operations/Gathering.h"

#include <algorithm>
#include <condition_variable>
#include <mutex>
#include "core/net/ZooKeeperCensus.h"

namespace henge {

namespace {

/// For one process. An explanation must never be what overloads a Coordinator.
constexpr int kMaxCallsAtOnce = 8;

Answer unreachable(std::string problem) {
    return {.outcome = Answer::Outcome::kUnreachable, .problem = std::move(problem), .time = now()};
}

Answer askZooKeeper(const Witnesses& witnesses, const Question& question, const std::stop_token& stop) {
    const char* folder = question.topic == Question::Topic::kSegmentFolders ? "/segments" : "/loadQueue";
    const std::optional<ZooKeeperAccess>& access = witnesses.route.zooKeeper();
    // No fault of the cluster or the network, so it must not keep the doctor from a verdict.
    if (!access) return {.outcome = Answer::Outcome::kAbsent, .problem = kNoZooKeeper, .time = now()};
    const auto counts = countGrandchildren(*access, witnesses.route.basePath() + folder, stop);
    if (!counts) return unreachable(counts.error().message);
    return {.json = Json::Object(counts->begin(), counts->end()), .time = now()};
}

/// A server that has left is called as the others are.
std::string urlOf(const ClusterSnapshot& snapshot, Name name) {
    const auto server = std::ranges::find(snapshot.servers, name, &Server::name);
    if (server != snapshot.servers.end()) return server->url;
    const auto address = HostAndPort::parse(name.str());
    const bool usesTls = !snapshot.servers.empty() && snapshot.servers.front().url.starts_with("https:");
    return address ? (usesTls ? "https://" : "http://") + address->str() : "";
}

}  // namespace

Evidence gatherFrom(const Witnesses& witnesses, const std::vector<Question>& questions, const std::stop_token& stop) {
    std::mutex mutex;
    std::condition_variable answered;
    Evidence evidence;
    std::map<Name, int> numCalls;
    size_t numAnswers = 0;
    for (const Question& question : questions) {
        {
            std::unique_lock lock(mutex);
            answered.wait(lock, [&] { return numCalls[question.server] < kMaxCallsAtOnce; });
            ++numCalls[question.server];
        }
        const auto take = [&](Answer answer) {
            const std::scoped_lock lock(mutex);
            evidence[question] = std::make_shared<const Answer>(std::move(answer));
            --numCalls[question.server];
            ++numAnswers;
            answered.notify_one();
        };
        if (question.server.isEmpty()) {
            take(askZooKeeper(witnesses, question, stop));
        } else if (const std::string url = urlOf(witnesses.snapshot, question.server); url.empty()) {
            take(unreachable(fmt::format("\"{}\" is not an address.", question.server.str())));
        } else {
            witnesses.druid.ask(url, question, stop, take);
        }
    }
    std::unique_lock lock(mutex);
    answered.wait(lock, [&] { return numAnswers == questions.size(); });
    return evidence;
}

}  // namespace henge
