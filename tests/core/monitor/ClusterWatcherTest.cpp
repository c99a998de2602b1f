#include <gmock/gmock.h>

#include "core/monitor/ClusterWatcher.h"
#include "core/monitor/UsedSegmentsFollower.h"
#include "core/net/Gzip.h"
#include "tests/support/FakeDruid.h"

namespace henge {

namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using State = Freshness::State;

constexpr auto kLoad = SegmentAction::kLoad;
constexpr auto kDrop = SegmentAction::kDrop;

class ClusterWatcherTest : public testing::Test, protected FakeCluster {
protected:
    const ClusterSnapshot& watch(const std::string& basePath = "/druid", const WatchScope& scope = {}) {
        watcher.emplace(std::make_shared<ClusterRoute>(ClusterAddress{zooKeeper.address(), basePath}), scope, store);
        return *(seen = store.settled());
    }

    /// Leaves the snapshot that met the condition in `seen`.
    bool sees(const std::function<bool()>& condition) {
        return eventually([&] {
            seen = store.latest();
            return condition();
        });
    }

    /// -1 if the segment has no row.
    int64_t copiesOf(const Json& segment) const {
        const SegmentRow* row = seen->segments.find(SegmentSummary::fromJson(segment).id);
        return row ? std::ssize(row->servers) : -1;
    }

    const ServerState& stateOf(const FakeDruid& server) const { return *seen->findHistorical(Name(server.name())); }

    void announceSegments(const std::string& node, const Json::Array& segments) {
        zooKeeper.put("/druid/segments/" + first.name() + "/" + node, gzipped(Json(segments).dump()));
    }

    const Json one = segmentJson("shop", 1);
    const Json two = segmentJson("shop", 2);
    const Json three = segmentJson("shop", 3);
    SnapshotStore store;
    std::optional<ClusterWatcher> watcher;
    std::shared_ptr<const ClusterSnapshot> seen;
};

TEST_F(ClusterWatcherTest, ItsFirstSettledSnapshotIsWhole) {
    first.change(kLoad, one);
    second.change(kLoad, three);
    coordinator.setUsed({Json(two).set("replicationFactor", 1), Json(one).set("replicationFactor", 2)});
    zooKeeper.put("/druid/internal-discovery/HISTORICAL/127.0.0.1:1", "{}", false);
    ASSERT_EQ(watch().servers.size(), 4);
    EXPECT_THAT((std::array{copiesOf(one), copiesOf(two), copiesOf(three)}), ElementsAre(1, 0, 1));
    EXPECT_EQ(seen->dataSources[0].numUnavailable, 1);
    EXPECT_EQ(seen->dataSources[0].numUnderReplicated, 1);
    EXPECT_EQ(stateOf(first).tier.str(), "hot");
    EXPECT_EQ(stateOf(first).maxBytes, 10000);
    EXPECT_TRUE(seen->servers.back().isLeader);
    EXPECT_TRUE(seen->activity->empty());
    EXPECT_TRUE(sees([&] { return seen->segments[2].usage == Usage::kUnused; }));
}

TEST_F(ClusterWatcherTest, FollowsLoadsDropsAndQueuesWithoutWriting) {
    watch();
    coordinator.setQueues(Json::Object{{first.name(), Json::Object{{"segmentsToLoad", Json::Array{idOf(one)}}}}});
    ASSERT_TRUE(sees([&] { return seen->queue->size() == 1; }));
    EXPECT_EQ(seen->queue->front().segment, SegmentSummary::fromJson(one).id);
    first.change(kLoad, one);
    second.change(kLoad, one);
    EXPECT_TRUE(sees([&] { return copiesOf(one) == 2; }));
    first.change(kDrop, one);
    EXPECT_TRUE(sees([&] { return copiesOf(one) == 1; }));
    EXPECT_EQ(seen->activity->size(), 3);
    for (const FakeDruid* server : {&coordinator, &broker, &first}) {
        for (const ServerRequest& request : server->requests()) EXPECT_EQ(request.method, "GET");
    }
}

TEST_F(ClusterWatcherTest, KeepsALostServerUntilZooKeeperDropsIt) {
    first.change(kLoad, one);
    watch();
    first.stop();
    ASSERT_TRUE(sees([&] { return stateOf(first).inventory.state == State::kStale; }));
    EXPECT_THAT(stateOf(first).inventory.problem, HasSubstr(first.name()));
    EXPECT_EQ(copiesOf(one), 1);

    first.change(kDrop, one);
    first.change(kLoad, two);
    first.start();
    ASSERT_TRUE(sees([&] { return stateOf(first).inventory.state == State::kLive; }));
    EXPECT_THAT((std::array{copiesOf(one), copiesOf(two)}), ElementsAre(-1, 1));
    EXPECT_EQ(stateOf(first).unreachableBecause, "");

    zooKeeper.remove(first.announce(zooKeeper, "HISTORICAL"));
    ASSERT_TRUE(sees([&] { return seen->servers.size() == 3; }));
    EXPECT_EQ(copiesOf(two), -1);
    EXPECT_EQ(seen->activity->back().kind, Activity::Kind::kServerLeft);
}

TEST_F(ClusterWatcherTest, ReadsAnUnreachableServerFromZooKeeper) {
    first.stop();
    second.stop();
    announceSegments("a", {two, one});
    watch();
    EXPECT_EQ(stateOf(first).inventory.state, State::kLive);
    EXPECT_THAT(stateOf(first).unreachableBecause, HasSubstr("cannot be reached from here"));
    EXPECT_EQ(stateOf(second).inventory.state, State::kUnknown);

    announceSegments("b", {one, three});
    ASSERT_TRUE(sees([&] { return copiesOf(three) == 1; }));
    zooKeeper.remove("/druid/segments/" + first.name() + "/a");
    ASSERT_TRUE(sees([&] { return copiesOf(two) == -1; }));
    EXPECT_EQ(copiesOf(one), 1);

    announceSegments("b", {"no segment"});
    ASSERT_TRUE(sees([&] { return stateOf(first).inventory.state == State::kStale; }));
    announceSegments("b", {three});
    ASSERT_TRUE(sees([&] { return stateOf(first).inventory.state == State::kLive; }));
    EXPECT_EQ(copiesOf(one), -1);
}

TEST_F(ClusterWatcherTest, GoesOnWhileZooKeeperIsAwayAndRecovers) {
    watch();
    zooKeeper.stop();
    ASSERT_TRUE(sees([&] { return seen->serverList.state == State::kStale; }));
    EXPECT_EQ(seen->servers.size(), 4);
    first.change(kLoad, one);
    EXPECT_TRUE(sees([&] { return copiesOf(one) == 1; }));

    zooKeeper.start();
    second.announce(zooKeeper, "ROUTER");
    EXPECT_TRUE(sees([&] { return seen->serverList.state == State::kLive && seen->servers.size() == 5; }));
    EXPECT_EQ(seen->activity->size(), 2);
}

TEST_F(ClusterWatcherTest, JoinsZooKeepersQueueWithTheCoordinators) {
    const std::string queue = "/druid/loadQueue/" + first.name() + "/";
    coordinator.setQueues(
        Json::Object{{first.name(), Json::Object{{"segmentsToDrop", Json::Array{idOf(one), idOf(two)}}}}});
    zooKeeper.put(queue + idOf(one), Json(one).set("action", "drop").dump());
    zooKeeper.put(queue + "noop", R"({"action":"noop"})");
    ASSERT_EQ(watch().queue->size(), 2);
    EXPECT_EQ(seen->queue->front().numBytes, 1000);

    coordinator.stop();
    zooKeeper.put(queue + idOf(three), Json(three).set("action", "load").dump());
    zooKeeper.remove(queue + idOf(one));
    ASSERT_TRUE(sees([&] { return seen->queue->size() == 1; }));
    EXPECT_EQ(seen->queue->front().subject, idOf(three));
    EXPECT_EQ(seen->loadQueues.state, State::kLive);
}

TEST_F(ClusterWatcherTest, FollowsTheLeader) {
    coordinator.setUsed({one});
    broker.setUsed({two});
    const std::string successor = broker.standForLeader(zooKeeper, 2);
    watch();
    EXPECT_EQ(copiesOf(one), 0);
    zooKeeper.remove(coordinator.standForLeader(zooKeeper, 1));
    ASSERT_TRUE(sees([&] { return copiesOf(two) == 0; }));
    zooKeeper.remove(successor);
    ASSERT_TRUE(
        sees([&] { return seen->usedSegments.state == State::kStale && seen->loadQueues.state == State::kStale; }));
    EXPECT_EQ(seen->usedSegments.problem, "No Coordinator is leading the cluster.");
    EXPECT_EQ(copiesOf(two), 0);
}

TEST_F(ClusterWatcherTest, SettlesThoughServersHangOrBabble) {
    first.setReply("/druid-internal/v1/segments", {0});
    second.setReply("/druid-internal/v1/segments", {401, "<html>"});
    coordinator.setReply("/druid/coordinator/v1/loadqueue", {0});
    coordinator.setReply("/druid/coordinator/v1/metadata/segments", {200, "[" + one.dump() + ","});
    EXPECT_FALSE(watch().knowsAllCopies());
    EXPECT_THAT(stateOf(first).inventory.problem, HasSubstr("did not answer in time"));
    EXPECT_THAT(stateOf(second).inventory.problem, HasSubstr("wants credentials"));
    EXPECT_EQ(seen->loadQueues.state, State::kUnknown);
    EXPECT_THAT(std::ranges::find(seen->servers, ServerRole::kCoordinator, &Server::role)->unreachableBecause,
                HasSubstr("did not answer in time"));
    EXPECT_THAT(seen->usedSegments.problem, HasSubstr("ends in the middle"));
    EXPECT_EQ(seen->segments.size(), 0);
}

TEST_F(ClusterWatcherTest, WaitsForDruidToAppearUnderTheBasePath) {
    EXPECT_THAT(watch("/other").serverList.problem, HasSubstr("no Druid under /other"));
    EXPECT_EQ(seen->serverList.state, State::kUnknown);
    first.change(kLoad, one);
    zooKeeper.put("/other/announcements/" + first.name(), R"({"type":"historical","tier":"cold"})");
    ASSERT_TRUE(sees([&] { return copiesOf(one) == 1; }));
    EXPECT_EQ(stateOf(first).tier.str(), "cold");
}

TEST_F(ClusterWatcherTest, AsksForNothingOutsideItsScope) {
    EXPECT_EQ(watch("/druid", WatchScope::serversOnly()).servers.size(), 4);
    EXPECT_TRUE(coordinator.requests().empty());
    EXPECT_TRUE(first.requests().empty());
}

TEST(UsedSegmentsFollower, AsksLessOftenTheMoreItCosts) {
    EXPECT_EQ(UsedSegmentsFollower::pauseAfter(100, 10), 5 * kSecond);
    EXPECT_EQ(UsedSegmentsFollower::pauseAfter(100, 3 * kSecond), 30 * kSecond);
    EXPECT_EQ(UsedSegmentsFollower::pauseAfter(200'000, 10), 10 * kMinute);
    EXPECT_EQ(UsedSegmentsFollower::pauseAfter(1'000'000, 10), 10 * kMinute);
}

}  // namespace

}  // namespace henge
