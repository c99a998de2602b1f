#include <gmock/gmock.h>
#include "core/base/JsonParser.h"
#include "core/operations/ClusterConnection.h"
#include "core/operations/workbench/ReplicaComparison.h"
#include "tests/support/FakeDruid.h"

namespace henge {

namespace {

using testing::HasSubstr;
using enum SegmentReplicas::Verdict;

constexpr const char* kQuery = R"({"queryType": "timeseries", "dataSource": "shop", "intervals": "2024-01-01T12/2025",
                                   "context": {"queryId": "mine"}})";

void answerWith(FakeDruid& server, const std::function<double(const std::string&)>& sumOfInterval) {
    server.setHandler([=](const ServerRequest& request) -> std::optional<ServerReply> {
        if (request.path != "/druid/v2/") return std::nullopt;
        const Json query = parseJson(request.body);
        if (query["context"]["useCache"] != false || query["context"]["queryId"] == "mine") return ServerReply{400};
        const double sum = sumOfInterval(query["intervals"].list("segments").at(0).text("itvl"));
        return ServerReply{200, fmt::format(R"([{{"timestamp": "2024-01-01", "result": {{"sum": {}}}}}])", sum)};
    });
}

TEST(ReplicaComparison, NamesTheCopyThatMostDisagreeWith) {
    FakeCluster cluster;
    FakeDruid third;
    third.announce(cluster.zooKeeper, "HISTORICAL");
    answerWith(cluster.first, [](const std::string&) { return 1.5; });
    answerWith(cluster.second, [](const std::string&) { return 1.5000000001; });
    answerWith(third, [](const std::string& interval) { return interval.starts_with("2024-01-01T12") ? 2.5 : 1.5; });
    for (FakeDruid* server : {&cluster.first, &cluster.second, &third}) {
        for (const Json& segment :
             {segmentJson("shop", -1), segmentJson("shop", 0), segmentJson("shop", 1), segmentJson("other", 0)})
            server->change(SegmentAction::kLoad, segment);
    }
    third.change(SegmentAction::kLoad, segmentJson("shop", 2));
    const auto connection = orThrow(readCluster({cluster.zooKeeper.address()}, {}));

    const ReplicaComparison comparison = orThrow(compareReplicas(*connection, kQuery, {}));
    ASSERT_EQ(comparison.segments.size(), 3);
    EXPECT_EQ(comparison.segments[0].id.str(), idOf(segmentJson("shop", 0)));
    EXPECT_THAT(comparison.segments[0].detail(), testing::AllOf(HasSubstr("row 1 has \"sum\""), HasSubstr("2.5")));
    EXPECT_EQ(comparison.segments[1].verdict(), kAgrees);
    EXPECT_EQ(comparison.segments[2].verdict(), kOneCopy);
    for (const ServerReplicas& server : comparison.servers)
        EXPECT_EQ(server.numOdd, server.name.str() == third.name() ? 1 : 0);
    EXPECT_TRUE(connection->queryLog().records().empty());
    EXPECT_THAT(
        compareReplicas(*connection, R"({"queryType": "scan", "dataSource": {"type": "join"}})", {}).error().message,
        HasSubstr("join"));
}

TEST(ReplicaComparison, GivesUpOnAFailingServerAndAsksOnlyTheNewest) {
    FakeCluster cluster;
    answerWith(cluster.first, [](const std::string&) { return 1; });
    cluster.second.setReply("/druid/v2/", {500, R"({"errorMessage": "Bad block"})"});
    for (int day = 0; day < 510; ++day) {
        for (FakeDruid* server : {&cluster.first, &cluster.second})
            server->change(SegmentAction::kLoad, segmentJson("shop", day - 140));
    }
    const auto connection = orThrow(readCluster({cluster.zooKeeper.address()}, {}));
    const ReplicaComparison comparison =
        orThrow(compareReplicas(*connection, R"({"queryType": "timeBoundary", "dataSource": "shop"})", {}));
    EXPECT_EQ(comparison.count(kFailed), ReplicaComparison::kMaxSegments);
    EXPECT_EQ(comparison.segments.front().id.str(), idOf(segmentJson("shop", 369)));
    EXPECT_THAT(comparison.segments.back().detail(), HasSubstr("Bad block"));
    EXPECT_THAT(comparison.summary(), HasSubstr("the newest of 510"));
    EXPECT_LT(std::ranges::count(cluster.second.requests(), "/druid/v2/", &ServerRequest::path), 10);
}

TEST(ReplicaComparison, CountsASegmentThatHasJustLeftAsAFailureAndNoDifference) {
    FakeCluster cluster;
    answerWith(cluster.first, [](const std::string&) { return 1; });
    cluster.second.setReply(
        "/druid/v2/", {200, "[]", "application/json", {{"X-Druid-Response-Context", R"({"missingSegments":[{}]})"}}});
    for (FakeDruid* server : {&cluster.first, &cluster.second})
        server->change(SegmentAction::kLoad, segmentJson("shop", 1));
    const auto connection = orThrow(readCluster({cluster.zooKeeper.address()}, {}));
    EXPECT_EQ(orThrow(compareReplicas(*connection, kQuery, {})).segments.at(0).verdict(), kFailed);
}

}  // namespace

}  // namespace henge
