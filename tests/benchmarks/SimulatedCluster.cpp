#include "tests/benchmarks/SimulatedCluster.h"

#include <fmt/format.h>
#include "core/base/JsonParser.h"

namespace henge {

namespace {

constexpr int kNumServers = 200;
constexpr int kNumDataSources = 50;
constexpr int kNumPartitions = 10;
constexpr int64_t kServerBytes = int64_t{4} << 40;
constexpr auto kTick = std::chrono::milliseconds(50);

/// With all the members that Druid sends, and then `more`.
std::string recordOf(int number, std::string_view more) {
    const int slot = number / kNumPartitions;
    const Millis start = parseTime("2024") + slot / kNumDataSources * kHour;
    const SegmentId id{Name(fmt::format("table_{:02}", slot % kNumDataSources)),
                       {start, start + kHour},
                       Name(formatTime(start + kHour + slot % kNumDataSources)),
                       number % kNumPartitions};
    return fmt::format(
        R"({{"dataSource":"{0}","interval":"{1}","version":"{2}","loadSpec":{{"type":"s3_zip","bucket":"druid",)"
        R"("key":"segments/{0}/{1}/{2}/{3}/index.zip"}},"dimensions":"channel,country,page,user,device",)"
        R"("metrics":"count,added","shardSpec":{{"type":"numbered","partitionNum":{3},"partitions":{4}}},)"
        R"("binaryVersion":9,"size":{5},"identifier":"{6}",{7}}})",
        id.dataSource.str(), formatInterval(id.interval), id.version.str(), id.partition, kNumPartitions,
        int64_t{number} * 7919 % 500'000'000, id.str(), more);
}

}  // namespace

struct SimulatedCluster::Historical {
    /// Each segment's number, and whether it was loaded.
    std::vector<std::pair<int, bool>> changes;
    std::condition_variable changed;
    FakeDruid process;
};

SimulatedCluster::SimulatedCluster(int numSegments) {
    for (int number = 0; number < numSegments; ++number)
        holders_.push_back({number % kNumServers, (number + 7) % kNumServers});
    for (int server = 0; server < kNumServers; ++server) {
        FakeDruid& process = historicals_.emplace_back(std::make_unique<Historical>())->process;
        process.setHandler([this, server](const ServerRequest& request) {
            if (request.path == "/status/properties") return ServerReply{200, "{}"};
            return request.path == "/druid-internal/v1/segments" ? answerPoll(server, request) : ServerReply{404};
        });
        process.announce(zooKeeper_, "HISTORICAL", "/druid", kServerBytes);
    }
    coordinator_.clearReply("/druid/coordinator/v1/metadata/segments");
    coordinator_.setHandler([this](const ServerRequest& request) { return answerAsCoordinator(request); });
    coordinator_.announce(zooKeeper_, "COORDINATOR");
    coordinator_.standForLeader(zooKeeper_, 1);
    broker_.setReply("/status/properties", {200, "{}"});
    broker_.announce(zooKeeper_, "BROKER");
    mover_ = std::jthread([this](const std::stop_token& stop) { keepMoving(stop); });
}

SimulatedCluster::~SimulatedCluster() = default;

void SimulatedCluster::keepMoving(const std::stop_token& stop) {
    std::mt19937 random(1);
    for (auto due = std::chrono::steady_clock::now(); !stop.stop_requested(); due += kTick) {
        std::this_thread::sleep_until(due);
        const std::scoped_lock lock(mutex_);
        for (int64_t left = changesPerSecond_ * kTick.count() / kSecond / 2; left > 0;) {
            const auto number = static_cast<int>(random() % holders_.size());
            const auto to = static_cast<int>(random() % kNumServers);
            if (std::ranges::count(holders_[number], to) > 0) continue;
            const int from = std::exchange(holders_[number][random() % 2], to);
            for (const int server : {to, from}) {
                historicals_[server]->changes.emplace_back(number, server == to);
                historicals_[server]->changed.notify_all();
            }
            --left;
        }
    }
}

ServerReply SimulatedCluster::answerPoll(int server, const ServerRequest& request) {
    Historical& historical = *historicals_[server];
    const int64_t counter = std::stoll(request.parameters.at("counter"));
    std::vector<std::pair<int, bool>> changes;
    // Whole lists are written one at a time, or 200 busy threads would take the cores from what is measured.
    std::unique_lock turn(listingMutex_, std::defer_lock);
    if (counter < 0) turn.lock();
    std::unique_lock lock(mutex_);
    for (const Stopwatch waited; counter == std::ssize(historical.changes);) {
        if (request.isAbandoned() || waited.elapsedMillis() > 15 * kSecond) return {204};
        historical.changed.wait_for(lock, std::chrono::seconds(1));
    }
    if (counter >= 0) changes.assign(historical.changes.begin() + counter, historical.changes.end());
    for (int number = 0; counter < 0 && number < std::ssize(holders_); ++number) {
        if (std::ranges::count(holders_[number], server) > 0) changes.emplace_back(number, true);
    }
    std::string body = fmt::format(R"({{"resetCounter":false,"counter":{{"counter":{},"hash":1}},"requests":[ )",
                                   historical.changes.size());
    lock.unlock();
    for (const auto& [number, isLoad] : changes)
        body += recordOf(number, isLoad ? R"("action":"load")" : R"("action":"drop")") + ',';
    body.back() = ']';
    return {200, std::move(body += '}')};
}

std::optional<ServerReply> SimulatedCluster::answerAsCoordinator(const ServerRequest& request) const {
    if (request.path.ends_with("/metadata/segments")) {
        const auto wanted = request.parameters.find("datasources");
        const int only =
            wanted == request.parameters.end() ? -1 : std::stoi(wanted->second.substr(wanted->second.find('_') + 1));
        std::string body = "[ ";
        for (int number = 0; number < std::ssize(holders_); ++number) {
            if (only < 0 || number / kNumPartitions % kNumDataSources == only)
                body += recordOf(number, R"("overshadowed":false,"realtime":false,"replicationFactor":2)") + ',';
        }
        body.back() = ']';
        return ServerReply{200, std::move(body)};
    }
    static const std::map<std::string, std::string> kFixed{
        {"/druid/coordinator/v1/isLeader", R"({"leader":true})"},
        {"/druid/coordinator/v1/rules", R"({"_default":[{"type":"loadForever","tieredReplicants":{"hot":2}}]})"},
        {"/druid/coordinator/v1/config", "{}"},
        {"/druid/coordinator/v1/loadstatus", "{}"},
        {"/status/properties", "{}"}};
    const auto fixed = kFixed.find(request.path);
    return fixed == kFixed.end() ? std::nullopt : std::optional(ServerReply{200, fixed->second});
}

std::map<std::string, int> SimulatedCluster::takeCoordinatorRequests() {
    std::map<std::string, int> counts;
    const std::vector<ServerRequest> requests = coordinator_.requests();
    for (; numRequestsTaken_ < requests.size(); ++numRequestsTaken_) {
        const ServerRequest& request = requests[numRequestsTaken_];
        ++counts[request.path + (request.parameters.empty() ? "" : '?' + request.parameters.begin()->first)];
    }
    return counts;
}

}  // namespace henge
