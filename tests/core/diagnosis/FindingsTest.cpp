#include <gmock/gmock.h>

#include "core/diagnosis/Findings.h"

namespace henge {

namespace {

using testing::ElementsAre;
using testing::IsEmpty;

const Freshness kLive{Freshness::State::kLive};

ServerState server(const std::string& name, ServerRole role) {
    return {Server{.name = Name(name), .role = role, .url = "http://" + name}, role == ServerRole::kCoordinator, kLive};
}

ClusterSnapshot healthyCluster() {
    return {.serverList = kLive,
            .usedSegments = kLive,
            .loadQueues = kLive,
            .servers = {server("h:1", ServerRole::kHistorical), server("b:1", ServerRole::kBroker),
                        server("c:1", ServerRole::kCoordinator)},
            .dataSources = {{.name = Name("shop")}}};
}

std::vector<std::string> titlesOf(const ClusterSnapshot& snapshot) {
    std::vector<std::string> titles;
    for (const Fault& finding : findTrouble(snapshot)) titles.push_back(finding.title);
    return titles;
}

TEST(Findings, NoneWhenHealthyOrStillLoading) {
    EXPECT_THAT(titlesOf(healthyCluster()), IsEmpty());
    EXPECT_THAT(titlesOf({}), IsEmpty());
}

TEST(Findings, OneForEachKindAndTheWorstFirst) {
    ClusterSnapshot snapshot = healthyCluster();
    snapshot.dataSources.clear();
    for (const char* name : {"a", "b", "c", "d", "e"})
        snapshot.dataSources.push_back({.name = Name(name), .numUnavailable = 400});
    snapshot.dataSources[1].numUnderReplicated = 1;
    snapshot.servers.resize(1);
    snapshot.loadQueues = {Freshness::State::kUnknown, 0, "Nobody to ask"};
    EXPECT_THAT(titlesOf(snapshot), ElementsAre("2,000 unavailable segments", "No leading Coordinator", "No Broker",
                                                "1 under-replicated segment", "The load queues are unknown"));
    EXPECT_EQ(findTrouble(snapshot).front().detail, "Queries miss rows of a, b, c and 2 more.");
    EXPECT_EQ(findTrouble(snapshot).back().detail, "Nobody to ask");
}

TEST(Findings, AnUnreadHistoricalMayHoldTheMissingCopies) {
    ClusterSnapshot snapshot = healthyCluster();
    snapshot.dataSources[0].numUnavailable = 3;
    snapshot.servers[0].inventory = {Freshness::State::kUnknown, 0, "h:1 refused"};
    EXPECT_THAT(titlesOf(snapshot), ElementsAre("1 server unreachable from here"));
    EXPECT_EQ(findTrouble(snapshot).front().detail, "h:1 refused");
}

TEST(Findings, TheEmbeddedNodeNeedsNoOtherServers) {
    ClusterSnapshot snapshot = healthyCluster();
    snapshot.servers.resize(1);
    snapshot.servers[0].url.clear();
    snapshot.queue = std::make_shared<std::vector<QueueEntry>>(
        std::vector<QueueEntry>{{}, {.stage = QueueEntry::Stage::kFailed, .failure = "Full"}});
    EXPECT_THAT(titlesOf(snapshot), ElementsAre("1 failed load"));
    EXPECT_EQ(findTrouble(snapshot).front().detail, "Full");
}

TEST(Findings, ACacheOverItsLimitIsAFault) {
    ClusterSnapshot snapshot = healthyCluster();
    snapshot.servers[0].maxBytes = 10;
    snapshot.servers[0].served.numBytes = 11;
    EXPECT_THAT(titlesOf(snapshot), ElementsAre("1 cache over the size limit"));
}

TEST(SegmentState, FollowsUsageAndCopies) {
    const auto state = [](Usage usage, int16_t numWanted, size_t numCopies, bool knowsAllCopies = true) {
        SegmentRow row{{}, usage, numWanted};
        row.servers.resize(numCopies);
        return stateName(stateOf(row, knowsAllCopies));
    };
    EXPECT_EQ(state(Usage::kUsed, 2, 2), "Served");
    EXPECT_EQ(state(Usage::kUnknown, -1, 1), "Served");
    EXPECT_EQ(state(Usage::kUsed, 2, 1), "Under-replicated");
    EXPECT_EQ(state(Usage::kUsed, -1, 0), "Unavailable");
    EXPECT_EQ(state(Usage::kUsed, -1, 0, false), "Unknown");
    EXPECT_EQ(state(Usage::kUsed, 0, 0), "Cold storage");
    EXPECT_EQ(state(Usage::kOvershadowed, 2, 0), "Overshadowed");
    EXPECT_EQ(state(Usage::kUnused, -1, 1), "Unused");
}

}  // namespace

}  // namespace henge
