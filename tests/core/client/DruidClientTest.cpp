#include <gmock/gmock.h>

#include <future>

#include "core/base/JsonParser.h"
#include "core/client/DruidClient.h"
#include "tests/support/FakeDruid.h"

namespace henge {

namespace {

using testing::HasSubstr;

class DruidClientTest : public testing::Test {
protected:
    Result<InventoryReply> poll(std::optional<InventoryCursor> cursor) {
        const auto reply = std::make_shared<std::promise<Result<InventoryReply>>>();
        auto future = reply->get_future();
        client.pollInventory(druid.url(), cursor, {}, [reply](auto result) { reply->set_value(std::move(result)); });
        return future.get();
    }

    const Json query = parseJson(R"({"queryType":"timeBoundary","context":{"useCache":false}})");
    FakeDruid druid;
    DruidClient client;
};

TEST_F(DruidClientTest, PollsTheListThenChangesThenLearnsOfARestart) {
    druid.change(SegmentAction::kLoad, segmentJson("shop", 1));
    const InventoryReply list = orThrow(poll({}));
    ASSERT_EQ(list.changes.size(), 1);
    druid.change(SegmentAction::kDrop, segmentJson("shop", 1));
    const InventoryReply delta = orThrow(poll(list.cursor));
    EXPECT_EQ(delta.changes.at(0).first, SegmentAction::kDrop);
    druid.stop();
    druid.start();
    EXPECT_FALSE(orThrow(poll(delta.cursor)).cursor);

    druid.setReply("/druid-internal/v1/segments", {204});
    EXPECT_EQ(orThrow(poll(delta.cursor)).cursor.value().counter, 2);
    EXPECT_THAT(poll({}).error().message, HasSubstr("does not answer as Druid does"));
}

TEST_F(DruidClientTest, ACancelledQueryIsCancelledOnTheServer) {
    druid.setReply("/druid/v2/", {0});
    std::stop_source stop;
    auto answer = std::async([&] { return client.query(druid.url(), query, stop.get_token()); });
    EXPECT_TRUE(eventually([&] { return druid.requests().size() == 1; }));
    stop.request_stop();
    EXPECT_EQ(answer.get().error().code, ErrorCode::kCancelled);
    ASSERT_TRUE(eventually([&] { return druid.requests().size() == 2; }));
    const Json context = parseJson(druid.requests()[0].body)["context"];
    EXPECT_EQ(context["useCache"], Json(false));
    EXPECT_EQ(druid.requests()[1].method, "DELETE");
    EXPECT_EQ(druid.requests()[1].path, "/druid/v2/" + context.text("queryId"));
}

TEST_F(DruidClientTest, AnAnswerThatBreaksOffIsAFailure) {
    druid.setReply("/druid/v2/", {200, R"([{"result":{}})"});
    EXPECT_THAT(client.query(druid.url(), query, {}).error().message, HasSubstr("after it had begun to answer"));
    EXPECT_EQ(client.query(druid.url(), Json::Array(), {}).error().code, ErrorCode::kInvalidInput);
}

TEST(DescribeRefusal, GivesOneSentence) {
    const Error invalid =
        describeRefusal("http://b:1", {400, R"({"error":"x","errorMessage":"No such type.\n at [Source"})"});
    EXPECT_EQ(invalid.code, ErrorCode::kInvalidInput);
    EXPECT_EQ(invalid.message, "b:1 says: No such type.");
    EXPECT_EQ(describeRefusal("http://b:1", {504, R"({"error":"Query timeout","errorMessage":null})"}).message,
              "b:1 says: Query timeout.");
    EXPECT_EQ(
        describeRefusal(
            "http://b:1",
            {500,
             R"({"errorMessage":"Unhandled exception","errorClass":"com.fasterxml.jackson.InvalidTypeIdException"})"})
            .message,
        "b:1 cannot read the query: a type is missing or unknown, and only its log says which.");
    EXPECT_EQ(describeRefusal("http://b:1", {503, "<html>"}).message, "b:1 is not ready (HTTP 503).");
}

}  // namespace

}  // namespace henge
