#include <gmock/gmock.h>
#include <random>
#include "core/monitor/metrics/EmitterReceiver.h"
#include "core/monitor/metrics/PrometheusReader.h"
#include "core/monitor/metrics/PrometheusText.h"
#include "core/net/Gzip.h"
#include "core/net/HttpClient.h"
#include "core/operations/metrics/LatencyCollector.h"
#include "tests/core/monitor/metrics/LogLines.h"

namespace henge {

namespace {

using testing::HasSubstr;

Json metric(const char* name, int value, const char* service = "druid/broker") {
    return Json::Object{{"metric", name},
                        {"value", value},
                        {"timestamp", formatTime(kLogStart)},
                        {"host", service},
                        {"service", service},
                        {"dataSource", "shop"},
                        {"id", std::to_string(value)},
                        {"remoteAddress", "10.0.0.1"}};
}

TEST(EmitterReceiver, TakesEveryBatchingAndRefusesWebPages) {
    LatencyStore store;
    const EmitterReceiver receiver({"127.0.0.1", 0}, store, [](int64_t, const std::string&) {});
    HttpClient client;
    const auto post = [&](const std::string& body, const std::vector<std::string>& headers = {}) {
        const std::string url = fmt::format("http://127.0.0.1:{}/any", receiver.port());
        return orThrow(client.fetch({.method = "POST", .url = url, .headers = headers, .body = body})).status;
    };
    const std::string batch =
        Json(
            Json::Array{metric("query/time", 10), metric("query/time", 7, "druid/historical"),
                        metric("query/time", 15).set("remoteAddress", "").set("context", Json().set("sqlQueryId", "s")),
                        metric("sqlQuery/time", 20).set("dataSource", "[shop]"), metric("query/cache/delta/hits", 3),
                        metric("query/cache/delta/misses", 1), metric("query/segmentAndCache/time", 1),
                        metric("query/segmentAndCache/time", 2), metric("query/segment/time", 2)})
            .dump();
    EXPECT_EQ(post(batch), 200);
    EXPECT_EQ(post(batch), 200);
    EXPECT_EQ(post(gzipped(metric("query/time", 30).dump() + "\n" + metric("query/time", 40).dump() + "\n")), 200);
    EXPECT_EQ(post(metric("query/time", 50).dump(), {"Origin: http://example.test"}), 403);
    EXPECT_EQ(post("[" + metric("query/time", 60).dump() + ",{"), 400);

    const LatencyReport report = store.report();
    EXPECT_EQ(report.total.overall.numQueries, 4);
    EXPECT_EQ(report.total.overall.p50, 20);
    EXPECT_EQ(report.total.overall.numHits, 3);
    EXPECT_EQ(report.total.overall.hitRate(), 0.75);
    ASSERT_EQ(report.dataSources.size(), 1);
    EXPECT_EQ(report.dataSources[0].overall.hitRate(), 0.5);
}

TEST(EmitterEvents, ADamagedBatchCountsAtMostItsQuery) {
    std::mt19937 random(5);
    const std::string batch = Json(Json::Array{metric("query/time", 10), metric("query/cache/delta/hits", 3)}).dump();
    for (int round = 0; round < 3000; ++round) {
        LatencyStore store;
        std::string damaged = batch;
        damaged[random() % batch.size()] = batch[random() % batch.size()];
        const Result<> outcome = attempt([&] { EmitterEvents(store).readBatch(damaged); });
        EXPECT_LE(store.report().total.overall.numQueries, outcome ? 1 : 0);
    }
}

std::string scrapeOf(int fast, int slow, int hits) {
    return fmt::format(R"(# TYPE druid_query_time histogram
druid_query_time_bucket{{dataSource="shop",type="topN",le="0.1",}} {0}.0
druid_query_time_bucket{{dataSource="shop",type="topN",le="0.5",}} {1}.0
druid_query_time_bucket{{dataSource="shop",type="topN",le="+Inf",}} {1}.0
druid_sqlquery_time_bucket{{dataSource="_shop_",le="+Inf",}} {1}.0
druid_query_cache_total_hits {2}.0
druid_query_cache_total_misses {2}.0
)",
                       fast, fast + slow, hits);
}

TEST(PrometheusReader, CountsWhatGrewAndSurvivesARestart) {
    LatencyStore store;
    PrometheusReader reader(store, "broker:9091");
    reader.readScrape(scrapeOf(1000, 1000, 500), kLogStart);
    EXPECT_TRUE(store.report().span.isEmpty());
    reader.readScrape("", kLogStart + kSecond);
    reader.readScrape(scrapeOf(1070, 1005, 506), kLogStart + 2 * kSecond);
    reader.readScrape(scrapeOf(10, 15, 4), kLogStart + 3 * kSecond);
    const LatencyLine line = store.report().servers.at(0);
    EXPECT_EQ(line.name, "broker:9091");
    EXPECT_EQ(line.overall.numQueries, 100);
    EXPECT_DOUBLE_EQ(line.overall.p50, 62.5);
    EXPECT_DOUBLE_EQ(line.overall.p95, 400);
    EXPECT_EQ(line.overall.numHits, 10);
    EXPECT_THAT(attempt([&] { return reader.readScrape("\n<html>", 0); }).error().message, HasSubstr("Line 2"));
}

TEST(PrometheusText, AnyLabelSurvivesAndNoCutLabelPasses) {
    constexpr std::array<std::pair<const char*, const char*>, 8> kPieces{
        {{"a", "a"}, {"\\", "\\\\"}, {"\"", "\\\""}, {"\n", "\\n"}, {"}", "}"}, {",", ","}, {" ", " "}, {"#", "#"}}};
    std::mt19937 random(6);
    for (int round = 0; round < 2000; ++round) {
        std::string label;
        std::string line = "a:b{x=\"";
        for (size_t size = random() % 9; size > 0; --size) {
            const auto [plain, escaped] = kPieces.at(random() % kPieces.size());
            label += plain;
            line += escaped;
        }
        std::vector<std::pair<std::string, double>> found;
        const auto keep = [&](PrometheusSample& sample) { found.emplace_back(sample.labels["x"], sample.value); };
        EXPECT_FALSE(attempt([&] { forEachPrometheusSample(line, keep); }));
        forEachPrometheusSample(line + (round % 2 == 0 ? "\",} 1.5E3\r\n" : "\"} 1500 17000\n"), keep);
        EXPECT_THAT(found, testing::ElementsAre(std::pair(label, 1500.0)));
    }
}

TEST(LatencyCollector, ScrapesFollowsAndForgets) {
    std::atomic<int> numScrapes = 0;
    const auto endpoint = orThrow(HttpServer::start("127.0.0.1", 0, [&](const ServerRequest& request) {
        return request.path == "/metrics" ? ServerReply{200, scrapeOf(numScrapes++ == 0 ? 0 : 7, 0, 0)}
                                          : ServerReply{404};
    }));
    const TemporaryFolder folder;
    writeFile(folder.path() / "broker.log", numberedLine(1));
    const std::string address = fmt::format("127.0.0.1:{}", endpoint->port());
    const LatencySource scraped = orThrow(parseLatencySource(LatencyFeed::kPrometheus, address));
    LatencyCollector collector(nullptr, 10);
    collector.setSources({scraped, {LatencyFeed::kRequestLog, folder.path()}, {LatencyFeed::kEmitter, address}});
    collector.waitUntilSettled();
    EXPECT_THAT(collector.statuses().at(2).problem, HasSubstr("already in use"));
    for (const Stopwatch watch; numScrapes < 3 && watch.elapsedMillis() < kMinute;)
        std::this_thread::sleep_for(std::chrono::milliseconds(5));
    const auto countFrom = [&](LatencyFeed feed) {
        return collector.store().report({.feed = feed}).total.overall.numQueries;
    };
    EXPECT_EQ(countFrom(LatencyFeed::kRequestLog), 1);
    collector.setSources({scraped});
    EXPECT_EQ(countFrom(LatencyFeed::kRequestLog), 0);
    EXPECT_EQ(countFrom(LatencyFeed::kPrometheus), 7);
}

TEST(LatencySource, IsCheckedAndRememberedForItsCluster) {
    EXPECT_FALSE(parseLatencySource(LatencyFeed::kPrometheus, "http://me:secret@broker:9091"));
    EXPECT_FALSE(parseLatencySource(LatencyFeed::kPrometheus, "file:///metrics"));
    const LatencySource receiver = orThrow(parseLatencySource(LatencyFeed::kEmitter, " 9000 "));
    EXPECT_EQ(receiver.place, "127.0.0.1:9000");
    EXPECT_THAT(emitterSettingsFor(receiver, R"(["logging", "statsd"])"), HasSubstr(R"(=["logging","statsd","http"])"));
    EXPECT_THAT(emitterSettingsFor(receiver, "http"), HasSubstr(R"(=["http","parametrized"])"));

    const TemporaryFolder folder;
    const Path file = folder.path() / "sources.json";
    orThrow(saveLatencySources(file, "one", {receiver}));
    orThrow(saveLatencySources(file, "two", {}));
    EXPECT_EQ(orThrow(loadLatencySources(file, "one")), std::vector{receiver});
    EXPECT_TRUE(orThrow(loadLatencySources(file, "two")).empty());
    writeFile(file, R"({"version": 2})");
    EXPECT_FALSE(saveLatencySources(file, "one", {}));
}

}  // namespace

}  // namespace henge
