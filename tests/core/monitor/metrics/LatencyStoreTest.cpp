#include <gtest/gtest.h>
#include <random>
#include "core/monitor/metrics/LatencyStore.h"
#include "core/monitor/metrics/SlowestQueries.h"

namespace henge {

namespace {

double nearestRank(std::vector<Millis> times, size_t percent) {
    std::ranges::sort(times);
    return static_cast<double>(times[(times.size() * percent + 99) / 100 - 1]);
}

std::vector<Millis> fill(LatencyStore& store, int count, Millis gap) {
    std::mt19937 random(count);
    std::lognormal_distribution<> spread(5, 1.5);
    std::vector<Millis> times;
    for (int index = 0; index < count; ++index) {
        times.push_back(std::llround(spread(random)));
        store.add(LatencyFeed::kRequestLog, {.endedAt = index * gap,
                                             .millis = times.back(),
                                             .server = index % 2 == 0 ? "a" : "b",
                                             .dataSource = "shop",
                                             .id = std::to_string(index)});
    }
    return times;
}

TEST(LatencyStore, APastMomentKnowsNothingLater) {
    LatencyStore store;
    std::vector<Millis> times = fill(store, 40, kSecond);
    times.resize(25);
    const LatencyReport report = store.report({.until = 25 * kSecond});
    EXPECT_EQ(report.total.overall.numQueries, 25);
    EXPECT_EQ(report.total.overall.p95, nearestRank(times, 95));
    EXPECT_EQ(report.slowest.size(), 25);
    EXPECT_EQ(report.span.end, 25 * kSecond);
    EXPECT_TRUE(store.report({.until = 0}).span.isEmpty());
}

TEST(LatencyStore, PercentilesAreExactWhileTheDataIsSmall) {
    for (const int count : {1, 2, 20, 100, 101, 3000}) {
        LatencyStore store;
        const std::vector<Millis> times = fill(store, count, 300);
        const LatencyReport report = store.report();
        EXPECT_EQ(report.accuracy, LatencyAccuracy::kExact);
        EXPECT_EQ(report.total.overall.p50, nearestRank(times, 50));
        EXPECT_EQ(report.total.overall.p95, nearestRank(times, 95));
        EXPECT_EQ(report.dataSources.at(0).overall.p99, nearestRank(times, 99));
        EXPECT_EQ(report.servers.at(0).overall.numQueries, (count + 1) / 2);
    }
}

TEST(LatencyStore, PastItsBudgetItKeepsEveryCountWithinTheStatedError) {
    LatencyStore store(400'000);
    const std::vector<Millis> times = fill(store, 50'000, kSecond);
    const LatencyReport report = store.report();
    EXPECT_EQ(report.accuracy, LatencyAccuracy::kRounded);
    EXPECT_EQ(report.total.overall.numQueries, 50'000);
    EXPECT_NEAR(report.total.overall.p50, nearestRank(times, 50), nearestRank(times, 50) * 0.008);
    EXPECT_NEAR(report.total.overall.p99, nearestRank(times, 99), nearestRank(times, 99) * 0.008);
    EXPECT_EQ(report.slowest.at(0).millis, std::ranges::max(times));
    EXPECT_LT(store.report({.since = 49'950 * kSecond}).step, report.step);
}

TEST(LatencyArchive, StaysWithinItsBudgetWhateverComes) {
    LatencyArchive archive(100'000);
    std::mt19937 random(1);
    for (int index = 0; index < 20'000; ++index) {
        const uint32_t millis = random() % 100'000;
        archive.addTimes(index * kHour - static_cast<Millis>(random() % kDay), Vantage::kWhole, "a",
                         std::to_string(random() % 5000), {millis, millis, 1}, false);
        ASSERT_LE(archive.numBytes(), 100'000);
    }
}

TEST(LatencyStore, AQueryCountsOnceWhoeverReportsIt) {
    LatencyStore store;
    const ReportedQuery query{.endedAt = kDay, .millis = 90, .server = "broker", .dataSource = "shop", .id = "q"};
    ReportedQuery logged = query;
    logged.native = "{}";
    store.add(LatencyFeed::kEmitter, query);
    store.add(LatencyFeed::kEmitter, query);
    store.add(LatencyFeed::kRequestLog, logged);
    store.addBucket(kDay, Vantage::kWhole, "broker", "shop", {100, 0, 1});
    for (const char* server : {"one", "two"})
        store.add(LatencyFeed::kEmitter, {kDay, 40, Vantage::kPart, false, server, "shop", "topN", "q"});
    store.add(LatencyFeed::kEmitter, {kDay, 95, Vantage::kRouter, false, "router", "shop", "topN", "q"});

    const LatencyReport report = store.report();
    EXPECT_EQ(report.feed, LatencyFeed::kEmitter);
    EXPECT_EQ(report.total.overall.numQueries, 1);
    EXPECT_EQ(report.dataSources.at(0).overall.p99, 90);
    EXPECT_EQ(report.servers.size(), 4);
    ASSERT_EQ(report.slowest.size(), 1);
    EXPECT_EQ(report.slowest[0].native, "{}");
}

TEST(SlowestQueries, KnowsTheSlowestSinceAnyTime) {
    SlowestQueries slowest;
    std::mt19937 random(2);
    std::vector<Millis> times;
    for (Millis index = 0; index < 30'000; ++index)
        slowest.add({.endedAt = index, .millis = times.emplace_back(random() % 100'000)});
    for (const Millis since : {0, 15'000, 29'000, 29'990}) {
        std::vector<Millis> expected(times.begin() + since, times.end());
        std::ranges::sort(expected, std::greater());
        expected.resize(std::min(expected.size(), SlowestQueries::kNumListed));
        std::vector<Millis> found;
        for (const ReportedQuery& query : slowest.since(since)) found.push_back(query.millis);
        EXPECT_EQ(found, expected);
    }
}

}  // namespace

}  // namespace henge
