#include <gmock/gmock.h>
#include "core/monitor/CoordinatorPoller.h"
#include "core/operations/ClusterConnection.h"
#include "core/operations/profiles/ConnectionTrial.h"
#include "tests/support/FakeDruid.h"

namespace henge {

namespace {

using testing::HasSubstr;

const std::string kApi = "/druid/coordinator/v1/";

/// A Router, behind which the advertised names lead to a closed port.
class UrlConnection : public testing::Test {
protected:
    UrlConnection() {
        const auto nodes = [](const char* host) {
            return Json::Array{Json::Object{{"druidNode", Json::Object{{"host", host}, {"plaintextPort", 1}}}}};
        };
        router.setReply("/proxy/enabled", {200, R"({"enabled":true})"});
        router.setReply(kApi + "leader", {200, "http://master.invalid:1"});
        router.setReply(kApi + "cluster", {200, Json(Json::Object{{"coordinator", nodes("master.invalid")},
                                                                  {"overlord", nodes("master.invalid")},
                                                                  {"broker", nodes("query.invalid")},
                                                                  {"historical", nodes("data.invalid")}})
                                                    .dump()});
        router.setUsed({segmentJson("shop", 1), segmentJson("shop", 2)});
        serve({segmentJson("shop", 1)});
    }

    void serve(const Json::Array& segments) {
        router.setReply(kApi + "servers/data.invalid:1/segments", {200, Json(segments).dump()});
        const Json entry =
            Json::Object{{"host", "data.invalid:1"}, {"type", "historical"}, {"currSize", 1000 * segments.size()}};
        router.setReply(kApi + "servers", {200, Json(Json::Array{entry}).dump()});
    }

    int64_t numCalls(const std::string& path) const {
        return std::ranges::count(router.requests(), path, &ServerRequest::path);
    }

    FakeDruid router;
    const ClusterAddress address{.url = router.url(), .mappings = fmt::format("*.invalid=127.0.0.1:{}", freePort())};
    const Name historical{"data.invalid:1"};
};

TEST_F(UrlConnection, ReadsAsksAndQueriesThroughARouterAlone) {
    router.setReply("/proxy/coordinator/status/properties", {200, "{}"});
    router.setReply("/druid/v2/", {200, "[1]"});
    const auto connection = orThrow(readCluster(address, {}));
    const auto snapshot = connection->snapshot();
    EXPECT_EQ(snapshot->servers.size(), 4);
    EXPECT_EQ(std::ranges::count(snapshot->servers, true, &ServerState::isLeader), 2);
    EXPECT_EQ(snapshot->findHistorical(historical)->served.numSegments, 1);
    EXPECT_EQ(snapshot->dataSources.at(0).segments.numSegments, 2);
    EXPECT_TRUE(snapshot->loadQueues.hasData());

    const Question settings{Question::Topic::kProperties, Name("master.invalid:1")};
    const Question folders{Question::Topic::kSegmentFolders};
    const Evidence evidence = connection->gather({settings, folders}, {});
    EXPECT_TRUE(evidence.at(settings)->isRead());
    EXPECT_THAT(evidence.at(folders)->problem, HasSubstr("does not read ZooKeeper"));
    EXPECT_EQ(orThrow(connection->runQuery(R"({"queryType":"x"})", connection->queryTargets().at(0), {})).json, "[1]");
}

TEST_F(UrlConnection, ListsAServerAgainOnlyWhenItsSizeHasChanged) {
    const auto connection = orThrow(readCluster(address, {}));
    ASSERT_TRUE(eventually([&] { return numCalls(kApi + "servers") >= 2; }));
    EXPECT_EQ(numCalls(kApi + "servers/data.invalid:1/segments"), 1);
    serve({segmentJson("shop", 1), segmentJson("shop", 2)});
    EXPECT_TRUE(
        eventually([&] { return connection->snapshot()->findHistorical(historical)->served.numSegments == 2; }));
    EXPECT_EQ(numCalls(kApi + "servers/data.invalid:1/segments"), 2);
    EXPECT_EQ(CoordinatorPoller::costOfList(1'000'000), 10 * kMinute);
}

TEST_F(UrlConnection, KnowsNothingOfAHistoricalThatTheCoordinatorDoesNotFollow) {
    router.setReply(kApi + "servers", {200, "[]"});
    const auto snapshot = orThrow(readCluster(address, {}))->snapshot();
    EXPECT_EQ(snapshot->findHistorical(historical)->inventory.state, Freshness::State::kUnknown);
}

TEST_F(UrlConnection, GoesPastACoordinatorThatDoesNotLead) {
    FakeDruid follower;
    follower.setReply(kApi + "leader", {200, router.url()});
    follower.setReply(kApi + "isLeader", {404, R"({"leader":false})"});
    EXPECT_TRUE(orThrow(readCluster({.url = follower.url()}, {}))->snapshot()->knowsAllCopies());
}

TEST_F(UrlConnection, ATrialSaysWhatEachGapHides) {
    const std::vector<TrialFinding> findings = orThrow(tryConnection(address, {}));
    const auto about = [&](const char* part) { return *std::ranges::find(findings, part, &TrialFinding::part); };
    ASSERT_EQ(findings.size(), 7);
    EXPECT_EQ(about("Coordinator").reach, TrialFinding::Reach::kReached);
    EXPECT_EQ(about("Historicals").reach, TrialFinding::Reach::kNotReached);
    EXPECT_THAT(about("Historicals").detail, HasSubstr("data.invalid:1 cannot be reached from here as 127.0.0.1"));
    EXPECT_THAT(about("Historicals").hides, HasSubstr("direct queries"));
}

}  // namespace

}  // namespace henge
