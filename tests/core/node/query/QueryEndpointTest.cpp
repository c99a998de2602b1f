#include <gmock/gmock.h>

#include <future>
#include <thread>

#include "core/base/JsonParser.h"
#include "core/base/SmileParser.h"
#include "core/base/Text.h"
#include "core/node/HistoricalNode.h"
#include "core/node/query/QueryEndpoint.h"
#include "tests/support/Segments.h"

namespace henge {

namespace {

using testing::HasSubstr;

constexpr const char* kSmile = "application/x-jackson-smile";
constexpr std::string_view kTotals = R"([{"timestamp":"2024-01-01T00:00:00.000Z","result":{"rows":6,"n":21}}])";

ServerRequest post(std::string body) {
    return {.method = "POST", .path = "/druid/v2", .body = std::move(body), .isAbandoned = [] { return false; }};
}

ServerRequest totalsWith(std::string_view context) {
    return post(totalsQuery().set("context", parseJson(context)).dump());
}

std::string headerOf(const ServerReply& reply, std::string_view name) {
    const auto found = std::ranges::find(reply.headers, name, &std::pair<std::string, std::string>::first);
    return found == reply.headers.end() ? "" : found->second;
}

/// "200", or the status and Druid's words for the error.
std::string outcomeOf(const ServerReply& reply) {
    if (reply.status == 200) return "200";
    const Json body = reply.contentType == kSmile ? parseSmile(reply.body) : parseJson(reply.body);
    return fmt::format("{} {}", reply.status, body.text("error"));
}

class QueryEndpointTest : public testing::Test {
protected:
    /// A query that has been admitted, and goes no further until it is finished.
    class HeldQuery {
    public:
        HeldQuery(QueryEndpointTest& test, std::string_view context) {
            ServerRequest request = totalsWith(context);
            request.isAbandoned = [this] {
                isHeld_ = true;
                isHeld_.notify_all();
                isReleased_.wait(false);
                return false;
            };
            reply_ = std::async(std::launch::async, [&test, request] { return test.call(request); });
            isHeld_.wait(false);
        }

        ~HeldQuery() {
            if (reply_.valid()) finish();
        }

        /// Holds it long enough for its next check to look again.
        std::string finish() {
            std::this_thread::sleep_for(std::chrono::milliseconds(20));
            isReleased_ = true;
            isReleased_.notify_all();
            return outcomeOf(reply_.get());
        }

    private:
        std::atomic<bool> isHeld_ = false;
        std::atomic<bool> isReleased_ = false;
        std::future<ServerReply> reply_;
    };

    void start(std::string_view properties = "") {
        NodeSettings settings{.locations = {{folder.path() / "cache", 1 << 30}}};
        settings.properties.parse(properties);
        node.reset();
        node = std::make_unique<HistoricalNode>(settings);
        node->load({segment});
        node->queue().waitUntilIdle();
    }

    ServerReply call(const ServerRequest& request) const {
        return answerQueryCall(node->queries(), request).value_or(ServerReply{.status = 404});
    }

    std::string outcome(std::string_view context) const { return outcomeOf(call(totalsWith(context))); }

    /// Lists this many partitions, of which only the first is served.
    ServerReply askForPartitions(int count) const {
        Json::Array pieces;
        for (int part = 0; part < count; ++part) {
            pieces.emplace_back(Json::Object{{"itvl", "2024-01-01/2024-01-02"}, {"ver", "v1"}, {"part", part}});
        }
        return call(
            post(totalsQuery().set("intervals", Json::Object{{"type", "segments"}, {"segments", pieces}}).dump()));
    }

    TemporaryFolder folder;
    SegmentDescriptor segment = writeTestSegment(citiesOn("2024-01-01"), folder.path() / "deep");
    std::unique_ptr<HistoricalNode> node;
};

TEST_F(QueryEndpointTest, AnswersAsAcceptedOrElseAsAsked) {
    start();
    ServerRequest request = post(encoded(totalsQuery(), AnswerFormat::kSmile));
    request.headers = {{"content-type", "application/smile"}};
    EXPECT_EQ(call(request).contentType, kSmile);
    EXPECT_EQ(parseSmile(call(request).body).dump(), kTotals);
    request.headers["accept"] = "*/*";
    EXPECT_EQ(call(request).body, kTotals);
    request.parameters["pretty"] = "";
    EXPECT_THAT(call(request).body, HasSubstr("\n      \"rows\": 6,\n"));

    request = post(totalsQuery("absent").dump());
    request.headers = {{"accept", kSmile}};
    EXPECT_EQ(parseSmile(call(request).body).dump(), "[]");
}

TEST_F(QueryEndpointTest, ErrorsCarryDruidsWordsInEitherEncoding) {
    start();
    for (const char* accepted : {"application/json", kSmile}) {
        const auto outcomeFor = [&](const std::string& body) {
            ServerRequest request = post(body);
            request.headers = {{"accept", accepted}};
            const ServerReply reply = call(request);
            EXPECT_EQ(reply.contentType, accepted);
            return outcomeOf(reply);
        };
        EXPECT_EQ(outcomeFor("{"), "400 Json parse failed");
        EXPECT_EQ(outcomeFor("{}"), "500 Unknown exception");
        EXPECT_EQ(outcomeFor("[]"), "500 Unknown exception");
        EXPECT_EQ(outcomeFor(totalsWith(R"({"priority": "top"})").body), "400 Query context parse failed");
        EXPECT_EQ(outcomeFor(totalsQuery().set("queryType", "windowOperator").dump()), "501 Unsupported query");
    }
}

TEST_F(QueryEndpointTest, NamesTheQueryInAHeader) {
    start();
    EXPECT_EQ(headerOf(call(totalsWith(R"({"queryId": "a\r\nb"})")), "X-Druid-Query-Id"), R"(a\x0d\x0ab)");
    EXPECT_THAT(headerOf(call(totalsWith("{}")), "X-Druid-Query-Id"), testing::MatchesRegex("[-0-9a-f]{36}"));
}

TEST_F(QueryEndpointTest, NamesEveryMissingSegmentOrFails) {
    start();
    EXPECT_EQ(headerOf(askForPartitions(1), "X-Druid-Response-Context"), "{}");
    const ServerReply reply = askForPartitions(2);
    EXPECT_EQ(reply.body, kTotals);
    EXPECT_EQ(parseJson(headerOf(reply, "X-Druid-Response-Context")).list("missingSegments").at(0).integer("part"), 1);
    EXPECT_EQ(outcomeOf(askForPartitions(200)), "500 Truncated response context");
}

TEST_F(QueryEndpointTest, ADeleteEndsEveryQueryWithThatIdAndNoOther) {
    start();
    HeldQuery first(*this, R"({"queryId": "a/b"})");
    HeldQuery second(*this, R"({"queryId": "a/b"})");
    HeldQuery other(*this, R"({"queryId": "a"})");
    EXPECT_EQ(call({.method = "DELETE", .path = "/druid/v2/a/b"}).status, 202);
    EXPECT_EQ(call({.method = "DELETE", .path = "/druid/v2/unknown"}).status, 202);
    EXPECT_EQ(first.finish(), "500 Query cancelled");
    EXPECT_EQ(second.finish(), "500 Query cancelled");
    EXPECT_EQ(other.finish(), "200");
    EXPECT_EQ(outcome(R"({"queryId": "a/b"})"), "200");
}

TEST_F(QueryEndpointTest, AClosedConnectionEndsAQuery) {
    start();
    ServerRequest request = totalsWith("{}");
    request.isAbandoned = [] { return true; };
    EXPECT_EQ(outcomeOf(call(request)), "500 Query cancelled");
}

TEST_F(QueryEndpointTest, TimeoutsComeFromTheQueryAndThenTheSettings) {
    start("druid.server.http.defaultQueryTimeout=10");
    EXPECT_EQ(HeldQuery(*this, "{}").finish(), "504 Query timeout");
    EXPECT_EQ(HeldQuery(*this, R"({"timeout": 0})").finish(), "200");
    EXPECT_EQ(HeldQuery(*this, R"({"defaultTimeout": 60000})").finish(), "200");

    start("druid.query.default.context.timeout=10");
    EXPECT_EQ(HeldQuery(*this, "{}").finish(), "504 Query timeout");
    EXPECT_EQ(HeldQuery(*this, R"({"timeout": 60000})").finish(), "200");

    start("druid.server.http.maxQueryTimeout=10");
    EXPECT_EQ(outcome(R"({"timeout": 11})"), "400 Query context parse failed");
    EXPECT_EQ(HeldQuery(*this, R"({"timeout": 0})").finish(), "504 Query timeout");
}

TEST_F(QueryEndpointTest, RefusesPastItsCapacityAndRecovers) {
    for (const char* properties : {"druid.query.scheduler.numThreads=2",
                                   "druid.server.http.numThreads=3\ndruid.server.http.enableRequestLimit=true",
                                   "druid.server.http.numThreads=1\ndruid.server.http.queueSize=1"}) {
        start(properties);
        HeldQuery first(*this, "{}");
        const HeldQuery second(*this, "{}");
        EXPECT_EQ(outcome("{}"), "429 Query capacity exceeded") << properties;
        EXPECT_EQ(first.finish(), "200");
        EXPECT_EQ(outcome("{}"), "200") << properties;
    }
}

TEST_F(QueryEndpointTest, AFullLaneLeavesRoomForOthers) {
    start(
        "druid.query.scheduler.numThreads=10\ndruid.query.scheduler.laning.strategy=hilo\n"
        "druid.query.scheduler.laning.maxLowPercent=5");
    {
        const HeldQuery low(*this, R"({"priority": -1})");
        EXPECT_EQ(outcome(R"({"lane": "low"})"), "429 Query capacity exceeded");
        EXPECT_EQ(outcome(R"({"priority": -5})"), "429 Query capacity exceeded");
        EXPECT_EQ(outcome("{}"), "200");
    }
    start("druid.query.scheduler.laning.strategy=manual\ndruid.query.scheduler.laning.lanes.reports=1");
    const HeldQuery report(*this, R"({"lane": "reports"})");
    EXPECT_EQ(outcome(R"({"lane": "reports"})"), "429 Query capacity exceeded");
    EXPECT_EQ(outcome(R"({"lane": "unlisted", "priority": -1})"), "200");
}

TEST_F(QueryEndpointTest, ReportsAnsweredFailedAndRefusedQueries) {
    const Path logs = folder.path() / "requests";
    start("druid.query.scheduler.numThreads=1\ndruid.request.logging.type=file\ndruid.request.logging.dir=" +
          logs.string());
    {
        const HeldQuery held(*this, R"({"queryId": "answered"})");
        outcome(R"({"queryId": "refused"})");
    }
    outcome(R"({"queryId": "failed", "timeout": -1})");
    node.reset();
    std::string lines;
    for (const auto& file : std::filesystem::directory_iterator(logs)) lines += readFile(file.path());
    const auto lineOf = [](const char* id, const char* stats) {
        return testing::AllOf(HasSubstr(id), HasSubstr(stats));
    };
    const std::vector<std::string_view> views = split(trimmed(lines), '\n');
    EXPECT_THAT(std::vector<std::string>(views.begin(), views.end()),
                testing::UnorderedElementsAre(lineOf("answered", R"("success":true)"), lineOf("refused", "capacity"),
                                              lineOf("failed", R"("success":false)")));
}

TEST_F(QueryEndpointTest, DefaultAnalysisTypesFillOnlyAGap) {
    start(R"(druid.query.segmentMetadata.defaultAnalysisTypes=["ROLLUP"])");
    Json query = Json::Object{{"queryType", "segmentMetadata"}, {"dataSource", "cities"}};
    EXPECT_TRUE(parseJson(call(post(query.dump())).body).asArray().at(0).has("rollup"));
    query.set("analysisTypes", Json::Array());
    EXPECT_FALSE(parseJson(call(post(query.dump())).body).asArray().at(0).has("rollup"));
}

TEST_F(QueryEndpointTest, AWrongSettingStopsTheStartByName) {
    const auto faultOf = [&](std::string_view properties) { return errorOf([&] { start(properties); }).message; };
    EXPECT_THAT(faultOf("druid.query.scheduler.laning.strategy=fifo"), HasSubstr("laning.strategy"));
    EXPECT_THAT(faultOf("druid.query.scheduler.laning.strategy=hilo"), HasSubstr("maxLowPercent"));
    EXPECT_THAT(faultOf("druid.query.scheduler.laning.strategy=manual"), HasSubstr("laning.lanes"));
    EXPECT_THAT(faultOf("druid.query.default.context.timeout=soon"), HasSubstr("druid.query.default.context"));
    EXPECT_THAT(faultOf("druid.server.http.maxQueryTimeout=-1"), HasSubstr("maxQueryTimeout"));
}

}  // namespace

}  // namespace henge
