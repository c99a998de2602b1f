#include <gmock/gmock.h>

#include "core/base/JsonParser.h"
#include "core/base/Log.h"
#include "core/base/Text.h"
#include "core/node/NodeSettings.h"
#include "core/node/ServedSegments.h"
#include "core/node/telemetry/QueryDimensions.h"
#include "core/node/telemetry/Telemetry.h"
#include "tests/core/node/NodeFixture.h"
#include "tests/core/node/telemetry/Recipient.h"
#include "tests/support/ZooKeeperServer.h"

namespace henge {

namespace {

using testing::HasSubstr;
using testing::Not;

QueryReport reportOf(std::string_view type = "timeseries", double millis = 12.7) {
    Json query = parseJson(R"({"dataSource": "shop", "intervals": "2024-01-01/P1D", "filter": {"type": "true"},
        "aggregations": [{"type": "count"}, {"type": "filtered", "aggregator": {"type": "longFirst"}}],
        "context": {"queryId": "a\tb\u0085"}})");
    return {.query = query.set("queryType", type),
            .remoteAddress = "127.0.0.1",
            .startedAt = parseTime("2024-05-01"),
            .millis = millis,
            .cpuMicros = 900,
            .numBytes = 235,
            .segments = {{"shop_1", 2, 9}}};
}

QueryReport failureOf(ErrorCode code) {
    QueryReport report = reportOf();
    report.numBytes = -1;
    report.failure = Error{code, "It failed."};
    return report;
}

class TelemetryTest : public NodeFixture {
protected:
    void start(const std::string& text) {
        telemetry.reset();
        settings.properties = {};
        settings.properties.parse(text);
        telemetry.emplace(settings, node->served());
    }

    /// What the node logs from its start to its stop, with one query in between.
    std::string logWith(const std::string& text) {
        enableLog();
        testing::internal::CaptureStderr();
        start(text);
        telemetry->report(reportOf());
        telemetry.reset();
        return testing::internal::GetCapturedStderr();
    }

    Json::Array eventsWhere(std::string_view member, const Json& value) const {
        Json::Array events;
        for (const ServerRequest& batch : recipient.batches()) {
            forEachJsonElement(batch.body, [&](const Json& event) {
                if (event[member] == value) events.push_back(event);
            });
        }
        return events;
    }

    Json metric(std::string_view name) const { return eventsWhere("metric", name).at(0); }

    int64_t totalOf(std::string_view name) const {
        int64_t total = 0;
        for (const Json& event : eventsWhere("metric", name)) total += event.integer("value");
        return total;
    }

    static void expectMembers(const Json& event, std::string_view expected) {
        const Json members = parseJson(expected);
        for (const auto& [name, value] : members.asObject()) EXPECT_EQ(event[name].dump(), value.dump()) << name;
    }

    std::string logged() const { return readFile(std::filesystem::directory_iterator(logs)->path()); }

    const std::string logs = folder.path() / "logs";
    Recipient recipient;
    NodeSettings settings{.locations = {{cache, 1'000'000}}};
    std::optional<Telemetry> telemetry;
};

TEST_F(TelemetryTest, MetricsHaveDruidsDimensions) {
    start(recipient.settings());
    telemetry->report(reportOf());
    telemetry->report(failureOf(ErrorCode::kTimeout));
    telemetry->report({});
    telemetry.reset();
    expectMembers(metric("query/time"), R"({"feed": "metrics", "timestamp": "2024-05-01T00:00:00.012Z", "value": 12,
        "service": "druid/historical", "host": "127.0.0.1:8083", "dataSource": "shop", "type": "timeseries",
        "interval": ["2024-01-01T00:00:00.000Z/2024-01-02T00:00:00.000Z"], "duration": "PT86400S", "hasFilters": "true",
        "id": "a\tb\u0085", "context": {"queryId": "a\tb\u0085"}, "limit": "2147483647", "numMetrics": "2",
        "numComplexMetrics": "1", "success": "true", "remoteAddress": "127.0.0.1"})");
    expectMembers(metric("query/cpu/time"), R"({"value": 900, "success": null})");
    expectMembers(metric("query/wait/time"), R"({"value": 2, "segment": "shop_1"})");
    expectMembers(metric("query/segment/time"), R"({"value": 9, "segment": "shop_1"})");
    EXPECT_EQ(totalOf("query/bytes"), 235);
    EXPECT_EQ(eventsWhere("metric", "query/time").size(), 2);
    EXPECT_EQ(eventsWhere("success", "false").size(), 1);
}

TEST_F(TelemetryTest, DimensionsComeFromAnyQuery) {
    const auto of = [](std::string_view query) { return Json(dimensionsOf(parseJson(query))); };
    expectMembers(
        of(R"({"queryType": "topN", "dimension": {"dimension": "city"}, "threshold": 5,
        "dataSource": {"type": "join", "left": "b", "right": {"type": "query", "query": {"dataSource": {"name": "a"}}}},
        "intervals": {"segments": [{"itvl": "2024/PT1S"}, {"itvl": "2024-01-01T00:00:01/PT0.5S"}]}})"),
        R"({"dataSource": "[a, b]", "dimension": "city", "threshold": "5", "duration": "PT1.500S", "context": {},
        "interval": ["2024-01-01T00:00:00.000Z/2024-01-01T00:00:01.500Z"], "hasFilters": "false"})");
    expectMembers(of(R"({"queryType": "groupBy", "dimensions": 7, "intervals": [[]], "dataSource": [], "context": 1})"),
                  R"({"dataSource": "[]", "numDimensions": "0", "interval": null, "id": ""})");
}

TEST_F(TelemetryTest, TheFileHasDruidsFourFields) {
    start("druid.request.logging.type=file\ndruid.request.logging.dir=" + logs);
    telemetry->report(failureOf(ErrorCode::kTimeout));
    telemetry.reset();
    const std::string line = logged();
    const std::vector<std::string_view> fields = split(line, '\t');
    ASSERT_EQ(fields.size(), 4);
    EXPECT_EQ(fields[0], "2024-05-01T00:00:00.000Z");
    EXPECT_EQ(fields[1], "127.0.0.1");
    expectMembers(parseJson(fields[2]),
                  R"({"query/time": 12, "query/bytes": -1, "success": false, "identity": "allowAll",
        "exception": "It failed.", "interrupted": true})");
    expectMembers(parseJson(fields[3]),
                  R"({"queryType": "timeseries", "dataSource": {"type": "table", "name": "shop"}})");
}

TEST_F(TelemetryTest, LoggersNestAsJsonOrAsKeys) {
    start(recipient.settings() + fmt::format(R"(
        druid.request.logging.type=switching
        druid.request.logging.sqlQueryLogger.type=slf4j
        druid.request.logging.nativeQueryLogger.type=composing
        druid.request.logging.nativeQueryLogger.loggerProviders=[{{"type": "emitter", "feed": "requests"}}, \
            {{"type": "filtered", "queryTimeThresholdMs": 10, "mutedQueryTypes": ["scan"], \
              "delegate": {{"type": "file", "dir": "{}"}}}}])",
                                             logs));
    for (const QueryReport& report : {reportOf("topN", 10), reportOf("groupBy", 9.9), reportOf("scan", 50)})
        telemetry->report(report);
    telemetry.reset();
    EXPECT_THAT(logged(), testing::AllOf(HasSubstr("topN"), Not(HasSubstr("groupBy")), Not(HasSubstr("scan"))));
    const Json::Array events = eventsWhere("feed", "requests");
    ASSERT_EQ(events.size(), 3);
    expectMembers(events[0],
                  R"({"timestamp": "2024-05-01T00:00:00.000Z", "host": "127.0.0.1:8083", "remoteAddr": "127.0.0.1"})");
    EXPECT_EQ(events[0]["queryStats"]["query/time"], 10);
    EXPECT_EQ(events[0]["query"]["queryType"], "topN");
}

TEST_F(TelemetryTest, TheNodesLogHoldsWholeJsonAndNoControlCharacter) {
    const std::string log =
        logWith("druid.emitter=logging\ndruid.emitter.logging.logLevel=WARN\ndruid.request.logging.type=slf4j");
    const std::vector<std::string_view> lines = split(trimmed(log), '\n');
    ASSERT_EQ(lines.size(), 7);
    EXPECT_THAT(std::string(lines[0]), HasSubstr(" WARN LoggingEmitter {"));
    EXPECT_EQ(printable(lines[0]), lines[0]);
    EXPECT_EQ(parseJson(lines[0].substr(lines[0].find('{')))["id"], "a\tb\u0085");
    EXPECT_EQ(parseJson(split(lines[6], '\t').at(3))["queryType"], "timeseries");
}

TEST_F(TelemetryTest, WhatHengeLacksIsAWarning) {
    const std::string log = logWith(recipient.settings() + R"(
        druid.emitter=composing
        druid.emitter.composing.emitters=["statsd", "http"]
        druid.request.logging.type=kafka
        druid.monitoring.monitors=["org.apache.druid.java.util.metrics.JvmMonitor"])");
    EXPECT_THAT(log, testing::AllOf(HasSubstr("\"statsd\""), HasSubstr("\"kafka\""), HasSubstr("JvmMonitor")));
    EXPECT_EQ(totalOf("query/bytes"), 235);
    start("druid.emitter=prometheus");
    EXPECT_FALSE(telemetry->isWanted());
}

TEST_F(TelemetryTest, AWrongSettingIsNamed) {
    const std::string file = "druid.request.logging.type=file\ndruid.request.logging.dir=" + logs + "\n";
    for (const auto& wrong : std::map<std::string, std::string>{
             {"druid.emitter=http", "druid.emitter.http.recipientBaseUrl"},
             {recipient.settings() + "druid.emitter.http.batchingStrategy=x", "batchingStrategy"},
             {"druid.emitter=composing\ndruid.emitter.composing.emitters=[\"composing\"]", "druid.emitter.composing"},
             {"druid.monitoring.monitors=7", "druid.monitoring.monitors"},
             {"druid.request.logging.type=file", "druid.request.logging.dir"},
             {"druid.request.logging.type=filtered", "druid.request.logging.delegate"},
             {file + "druid.request.logging.filePattern=yyyy.log", "filePattern"},
             {file + "druid.request.logging.durationToRetain=PT1H", "durationToRetain"}}) {
        EXPECT_THAT(errorOf([&] { start(wrong.first); }).message, HasSubstr(wrong.second));
    }
}

TEST_F(TelemetryTest, SwitchingSendsAlertsTheirOwnWay) {
    start(recipient.settings() + "druid.emitter=switching\ndruid.emitter.switching.emitters={\"alerts\": [\"http\"]}");
    telemetry->report(reportOf());
    telemetry->reportFailedLoad("shop_1", {ErrorCode::kIo, "It is missing."});
    telemetry->reportFailedLoad("shop_2", {ErrorCode::kCancelled, "The node is stopping."});
    telemetry.reset();
    const Json::Array events = eventsWhere("service", "druid/historical");
    ASSERT_EQ(events.size(), 1);
    expectMembers(events[0],
                  R"({"feed": "alerts", "severity": "component-failure", "description": "Failed to load segment",
        "data": {"segment": "shop_1", "exceptionMessage": "It is missing."}})");
}

TEST_F(TelemetryTest, MonitorsCountSegmentsAndQueries) {
    restartWith({.locations = {{cache, 1'000'000}}, .dropDelay = kHour});
    const SegmentDescriptor kept = stored("2024-01-01");
    const SegmentDescriptor dropped = stored("2024-01-02");
    node->load({kept});
    node->load({dropped});
    node->drop(dropped.id());
    ASSERT_EQ(settle(), "");
    start(recipient.settings() + R"(
        druid.emitter.http.flushMillis=10
        druid.monitoring.emissionPeriod=PT0.05S
        druid.monitoring.monitors=["a.HistoricalMetricsMonitor", "a.QueryCountStatsMonitor", "a.ServiceStatusMonitor"])");
    telemetry->report(reportOf());
    for (const ErrorCode code : {ErrorCode::kTimeout, ErrorCode::kCancelled, ErrorCode::kUnsupported})
        telemetry->report(failureOf(code));
    ASSERT_TRUE(eventually([&] { return totalOf("query/count") == 4 && totalOf("service/heartbeat") > 1; }));
    for (const char* outcome : {"success", "failed", "interrupted", "timeout"})
        EXPECT_EQ(totalOf(fmt::format("query/{}/count", outcome)), 1);
    const int64_t numBytes = kept.summary().numBytes + dropped.summary().numBytes;
    expectMembers(metric("segment/count"),
                  R"({"value": 2, "dataSource": "cities", "tier": "_default_tier", "priority": "0"})");
    EXPECT_EQ(metric("segment/max")["value"], 1'000'000);
    EXPECT_EQ(metric("segment/used")["value"], numBytes);
    EXPECT_EQ(metric("segment/usedPercent")["value"], static_cast<double>(numBytes) / 1e6);
    EXPECT_EQ(metric("segment/pendingDelete")["value"], dropped.summary().numBytes);
}

TEST_F(TelemetryTest, ALogThatCannotBeWrittenCostsOnlyItsLines) {
    std::filesystem::create_directories(Path(logs) / "taken");
    const std::string log = logWith(
        recipient.settings() +
        "druid.request.logging.type=file\ndruid.request.logging.filePattern='taken'\ndruid.request.logging.dir=" +
        logs);
    EXPECT_THAT(log, HasSubstr("The request log lost 1 line. Cannot write"));
    EXPECT_EQ(totalOf("query/bytes"), 235);
}

}  // namespace

}  // namespace henge
