#include <gmock/gmock.h>

#include "core/base/JsonParser.h"
#include "core/node/storage/LocalStorage.h"
#include "core/operations/EmbeddedConnection.h"
#include "tests/support/Segments.h"

namespace henge {

namespace {

using testing::HasSubstr;

class EmbeddedConnectionTest : public testing::Test {
protected:
    Result<QueryAnswer> ask(const std::string& text) {
        return connection->runQuery(text, connection->queryTargets().at(0), {});
    }

    TemporaryFolder folder;
    SegmentDescriptor segment = writeTestSegment(citiesOn("2024-01-01"), folder.path() / "first");
    std::unique_ptr<EmbeddedConnection> connection = orThrow(EmbeddedConnection::open({folder.path() / "node"}));
};

TEST_F(EmbeddedConnectionTest, TheSnapshotLogAndMemoryFollowTheNode) {
    connection->load({segment});
    connection->loadFiles({folder.path() / "absent.zip"});
    connection->waitUntilIdle();
    EXPECT_EQ(connection->snapshot()->servers.at(0).served.numBytes, segment.summary().numBytes);
    EXPECT_THAT(connection->snapshot()->queue->at(0).failure, HasSubstr("does not exist"));
    EXPECT_EQ(connection->columnsOf(Name("cities"), {})->at(1).type, "LONG");

    EXPECT_THAT(ask(totalsQuery().dump())->json, HasSubstr(R"("n":21)"));
    EXPECT_THAT(ask(totalsQuery("citys").dump()).error().message, HasSubstr("\"citys\""));
    EXPECT_THAT(ask("SELECT 1").error().message, HasSubstr("SQL"));
    const LatencySummary latency = summarizeLatency(connection->queryLog().records());
    EXPECT_EQ(latency.numSucceeded, 1);
    EXPECT_EQ(latency.numFailed, 2);
    EXPECT_GT(connection->memoryUse().hotBytes, 0);

    connection->drop({segment.id()});
    connection->clearFailures();
    connection->waitUntilIdle();
    EXPECT_EQ(connection->snapshot()->segments.size(), 0U);
    EXPECT_TRUE(connection->snapshot()->queue->empty());
    EXPECT_EQ(connection->memoryUse().mappedBytes, 0);
}

TEST_F(EmbeddedConnectionTest, KeepsItsSizeLimit) {
    ASSERT_TRUE(connection->setMaxCacheBytes(12345));
    connection.reset();
    EXPECT_EQ(orThrow(EmbeddedConnection::open({folder.path() / "node"}))->snapshot()->servers.at(0).maxBytes, 12345);
}

TEST_F(EmbeddedConnectionTest, OnePartitionOfManyStillAnswers) {
    const Json shard = Json::Object{{"type", "numbered"}, {"partitionNum", 1}, {"partitions", 3}};
    connection->load({SegmentDescriptor::fromJson(segment.json().set("shardSpec", shard))});
    connection->waitUntilIdle();
    EXPECT_THAT(ask(totalsQuery().dump())->json, HasSubstr(R"("rows":6)"));
}

TEST_F(EmbeddedConnectionTest, BareFilesStandForAnyTableAndHideNoOther) {
    zipFolder(folder.path() / "first", folder.path() / "copy.zip");
    const auto answer =
        queryFiles({folder.path() / "first", folder.path() / "copy.zip"}, totalsQuery("anything").dump());
    EXPECT_THAT(answer->json, HasSubstr(R"("rows":12)"));
}

}  // namespace

}  // namespace henge
