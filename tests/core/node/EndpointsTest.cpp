#include <gmock/gmock.h>

#include <future>

#include "core/base/JsonParser.h"
#include "core/base/SmileParser.h"
#include "core/net/HttpClient.h"
#include "core/node/Endpoints.h"
#include "core/node/HistoricalNode.h"
#include "tests/support/Segments.h"

namespace henge {

namespace {

class EndpointsTest : public testing::Test {
protected:
    HttpResponse call(const std::string& path, const std::string& body = "",
                      const std::string& header = "Accept: */*") {
        return orThrow(client.fetch({.method = body.empty() ? "GET" : "POST",
                                     .url = fmt::format("http://127.0.0.1:{}{}", server->port(), path),
                                     .headers = {"Content-Type: application/json", header},
                                     .body = body,
                                     .timeout = kMinute}));
    }

    Json change(const char* action, Json json) {
        const std::string body = Json(Json::Array(1, json.set("action", action))).dump();
        return parseJson(call("/druid-internal/v1/segments/changeRequests?timeout=30000", body).body)
            .asArray()
            .at(0)["status"];
    }

    HttpResponse poll(const Json& counter, Millis timeout) {
        return call(fmt::format("/druid-internal/v1/segments?counter={}&hash={}&timeout={}", counter.integer("counter"),
                                counter.integer("hash"), timeout));
    }

    static Properties properties() {
        Properties given;
        given.parse(R"(druid.service=druid/historical
druid.s3.secretKey=hush
druid.emitter.http.recipientBaseUrl=http://name:hush@127.0.0.1/
druid.server.hiddenProperties=["site"]
druid.site=hush)");
        return given;
    }

    TemporaryFolder folder;
    SegmentDescriptor segment = writeTestSegment(citiesOn("2024-01-01"), folder.path() / "deep");
    HistoricalNode node{{.locations = {{folder.path() / "cache", 1 << 30}}, .port = 0, .properties = properties()}};
    std::unique_ptr<HttpServer> server = orThrow(serveNode(node));
    HttpClient client;
};

TEST_F(EndpointsTest, LoadsQueriesAndDrops) {
    EXPECT_EQ(call("/druid/historical/v1/readiness").status, 200);
    EXPECT_EQ(change("load", segment.json()).text("state"), "SUCCESS");
    EXPECT_EQ(call("/druid/v2/", totalsQuery().dump()).body,
              R"([{"timestamp":"2024-01-01T00:00:00.000Z","result":{"rows":6,"n":21}}])");
    EXPECT_EQ(change("drop", segment.json()).text("state"), "SUCCESS");
    EXPECT_EQ(call("/druid/v2", totalsQuery().dump()).body, "[]");
}

TEST_F(EndpointsTest, AFailedLoadGivesItsCause) {
    std::filesystem::remove_all(folder.path() / "deep");
    const Json status = change("load", segment.json());
    EXPECT_EQ(status.text("state"), "FAILED");
    EXPECT_THAT(status.text("failureCause"), testing::HasSubstr("does not exist"));
}

TEST_F(EndpointsTest, TheLongPollWaitsReportsAndResets) {
    Json counter = parseJson(call("/druid-internal/v1/segments?counter=-1&timeout=1000").body)["counter"];
    EXPECT_EQ(poll(counter, 30).status, 204);
    auto waiting = std::async(std::launch::async, [&] { return poll(counter, 30'000); });
    change("load", segment.json());
    const Json delta = parseJson(waiting.get().body);
    EXPECT_EQ(delta.list("requests").at(0).text("action"), "load");
    EXPECT_EQ(delta.list("requests").at(0).text("identifier"), segment.id().str());
    EXPECT_TRUE(parseJson(poll(counter.set("hash", 1), 30'000).body).flagOr("resetCounter", false));
    EXPECT_EQ(call("/druid-internal/v1/segments?counter=-1").status, 400);
}

TEST_F(EndpointsTest, TheLongPollInSmileHoldsTheSameAndIsNotedAsDruids) {
    change("load", segment.json());
    const std::string path = "/druid-internal/v1/segments?counter=-1&timeout=1000";
    const Json asJson = parseJson(call(path).body);
    EXPECT_THAT(node.polls().peers(), testing::IsEmpty());
    EXPECT_EQ(parseSmile(call(path, "", "Accept: application/x-jackson-smile").body), asJson);
    EXPECT_EQ(node.polls().peers().at("127.0.0.1").numOpen, 0);
}

TEST_F(EndpointsTest, ALoadThatFailsBetweenTwoRequestsIsReportedAndNotRepeated) {
    std::promise<void> release;
    const auto wait = [released = release.get_future().share()](const auto&) { released.wait(); };
    for (const char* subject : {"a", "b"}) node.queue().submit({.subject = subject, .work = wait});
    const std::string batch = Json(Json::Array{segment.json().set("action", "load")}).dump();
    EXPECT_EQ(call("/druid-internal/v1/segments/changeRequests?timeout=1", batch).status, 204);
    std::filesystem::rename(folder.path() / "deep", folder.path() / "away");
    release.set_value();
    node.queue().waitUntilIdle();
    std::filesystem::rename(folder.path() / "away", folder.path() / "deep");
    EXPECT_EQ(change("load", segment.json()).text("state"), "FAILED");
    EXPECT_EQ(change("load", segment.json()).text("state"), "SUCCESS");
}

TEST_F(EndpointsTest, StatusCallsAnswerInDruidsShapesAndShowNoSecret) {
    EXPECT_EQ(call("/druid-internal/v1/segments/loadCapabilities").body,
              R"({"numLoadingThreads":2,"numTurboLoadingThreads":2})");
    EXPECT_GT(parseJson(call("/status").body)["memory"].integer("usedMemory"), 0);
    EXPECT_THAT(call("/status/properties").body,
                testing::AllOf(testing::HasSubstr("druid/historical"), testing::Not(testing::HasSubstr("hush"))));
    EXPECT_EQ(call("/status/selfDiscovered").status, 503);
    node.setAnnounced(true);
    EXPECT_EQ(call("/status/selfDiscovered/status").body, R"({"selfDiscovered":true})");
}

TEST_F(EndpointsTest, AWebPageMayNotCall) {
    EXPECT_EQ(call("/druid/v2", totalsQuery().dump(), "Origin: http://page.example").status, 403);
}

}  // namespace

}  // namespace henge
