// Times the doctor and an explanation on a simulated cluster, without the time that its answers take.

#include <fmt/core.h>
#include "tests/core/diagnosis/ScriptedCluster.h"

namespace henge {

namespace {

constexpr int kNumServers = 200;
constexpr int kNumDataSources = 50;
constexpr int kNumDays = 2000;
constexpr int kNumPartitions = 10;

std::string serverName(int number) { return fmt::format("historical-{}:8083", number % kNumServers); }

void populate(ScriptedCluster& cluster, int numCopies, int64_t maxBytes) {
    for (int number = 0; number < kNumServers; ++number)
        cluster.addHistorical(serverName(number), "_default_tier", maxBytes);
    for (int number = 0; number < kNumDataSources * kNumDays * kNumPartitions; ++number) {
        std::vector<std::string> holders{serverName(number), serverName(number + 7)};
        holders.resize(numCopies);
        const int slot = number / kNumPartitions;
        cluster
            .add(fmt::format("table_{:02}", slot / kNumDays), slot % kNumDays, holders, "v1", number % kNumPartitions)
            .numCorePartitions = kNumPartitions;
    }
}

double millisOf(ScriptedCluster& cluster, const ClusterSnapshot& snapshot, const std::function<void(Inquiry&)>& judge) {
    double millis = 0;
    cluster.judge(snapshot, [&](Inquiry& inquiry) {
        const Stopwatch stopwatch;
        judge(inquiry);
        millis += stopwatch.elapsedMillis();
    });
    return millis;
}

void run(const char* name, int numCopies, int64_t maxBytes, int numQueued, const char* rules = nullptr) {
    ScriptedCluster cluster;
    populate(cluster, numCopies, maxBytes);
    if (rules) cluster.setRules("_default", rules);
    for (int number = 0; number < numQueued; ++number)
        cluster.enqueue(serverName(number + 7), cluster.segments[number].id);
    const ClusterSnapshot snapshot = cluster.snapshot(true);
    const SegmentId id = cluster.segments.front().id;
    std::vector<Finding> findings;
    const double doctor = millisOf(cluster, snapshot, [&](Inquiry& inquiry) { findings = examine(inquiry); });
    const double segment = millisOf(cluster, snapshot, [&](Inquiry& inquiry) { explain(inquiry, {id}, {}); });
    const double year = millisOf(
        cluster, snapshot, [&](Inquiry& inquiry) { explain(inquiry, id.dataSource, parseInterval("2024/2025"), {}); });
    fmt::print("{:<28} doctor {:5.0f} ms ({} findings)   a segment {:4.0f} ms   a year {:5.0f} ms\n", name, doctor,
               findings.size(), segment, year);
}

}  // namespace

}  // namespace henge

int main() {
    constexpr int64_t kRoomy = int64_t{1} << 40;
    henge::run("healthy", 2, kRoomy, 0);
    henge::run("a dead tier", 2, kRoomy, 0, R"([{"type": "loadForever", "tieredReplicants": {"hot": 1}}])");
    henge::run("every server full", 1, 5'000'000, 0);
    henge::run("50,000 replicas queued", 1, kRoomy, 50'000);
}
