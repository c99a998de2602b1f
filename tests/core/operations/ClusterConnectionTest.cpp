#include <gmock/gmock.h>

#include "core/base/JsonParser.h"
#include "core/operations/ClusterConnection.h"
#include "tests/support/FakeDruid.h"

namespace henge {

namespace {

using testing::HasSubstr;

TEST(ClusterConnection, RefusesAMalformedAddressAtOnce) {
    EXPECT_THAT(connectToCluster({"host:port"}).error().message, HasSubstr("is not a ZooKeeper address"));
    EXPECT_THAT(connectToCluster({"127.0.0.1:1", "/a/../b"}).error().message, HasSubstr("is not a ZooKeeper path"));
}

TEST(ClusterConnection, SettlesAsUnknownWhenNothingListens) {
    const auto connection = orThrow(connectToCluster({fmt::format("127.0.0.1:{}", freePort())}));
    ASSERT_TRUE(eventually([&] { return connection->snapshot()->isSettled(); }));
    const auto snapshot = connection->snapshot();
    for (const Freshness& part : {snapshot->serverList, snapshot->usedSegments, snapshot->loadQueues}) {
        EXPECT_EQ(part.state, Freshness::State::kUnknown);
        EXPECT_THAT(part.problem, HasSubstr("has nothing listening"));
    }
}

TEST(ClusterConnection, QueriesAndFindsColumns) {
    FakeCluster cluster;
    for (const Json& segment : {segmentJson("shop", 1), segmentJson("shop", 2), segmentJson("web", 9)}) {
        cluster.first.change(SegmentAction::kLoad, segment);
    }
    const char* analysis =
        R"([{"columns":{"__time":{"type":"LONG"},"u":{"type":"hyperUnique","typeSignature":"COMPLEX<hyperUnique>"}}}])";
    cluster.broker.setReply("/druid/v2/", {200, analysis});
    const auto connection = orThrow(readCluster({cluster.zooKeeper.address()}, {}));

    // The Historical refuses, so the Broker is asked.
    const std::vector<ColumnSummary> columns = orThrow(connection->columnsOf(Name("shop"), {}));
    ASSERT_EQ(columns.size(), 1);
    EXPECT_EQ(columns[0].type, "COMPLEX<hyperUnique>");
    EXPECT_EQ(parseJson(cluster.broker.requests().at(0).body).list("intervals").at(0),
              segmentJson("shop", 2)["interval"]);
    EXPECT_FALSE(connection->columnsOf(Name("tea"), {}));

    const std::string query = R"({"queryType":"segmentMetadata"})";
    EXPECT_EQ(orThrow(connection->runQuery(query, connection->queryTargets().at(0), {})).json, analysis);
    EXPECT_THAT(connection->runQuery(query, {Name("gone:1")}, {}).error().message, HasSubstr("has no Historical"));
}

}  // namespace

}  // namespace henge
