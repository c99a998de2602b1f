#include <gmock/gmock.h>
#include <fstream>
#include <random>
#include "core/monitor/metrics/RequestLogFollower.h"
#include "core/net/Gzip.h"
#include "tests/core/monitor/metrics/LogLines.h"

namespace henge {

namespace {

using testing::HasSubstr;

std::string randomText(std::mt19937& random) {
    constexpr std::array kPieces{"a", "\\", "\"", "{", "}", "[", "]", ",", ":", "\t", "\n", "é", " ", "\"queryType\""};
    std::string text = "t";
    for (size_t size = random() % 12; size > 0; --size) text += kPieces.at(random() % kPieces.size());
    return text;
}

TEST(RequestLines, AnyTextSurvivesInEitherOrder) {
    std::mt19937 random(3);
    for (int round = 0; round < 3000; ++round) {
        const std::string id = randomText(random);
        const std::string table = randomText(random);
        const Json context = Json().set(randomText(random), Json::Array{randomText(random), 1.5}).set("queryId", id);
        const auto query = RequestLineReader().readLine(
            nativeLine(kLogStart, round, context, "::1", Json().set("name", table).dump(), round % 2 == 0));
        ASSERT_TRUE(query);
        EXPECT_EQ(std::tie(query->id, query->dataSource), std::tie(id, table));
        EXPECT_EQ(query->endedAt, kLogStart + round);
        EXPECT_EQ(RequestLineReader().readLine(sqlLine(kLogStart, 1, id, table))->sql, table);
    }
}

TEST(RequestLines, ACutLineIsRefusedAndADamagedOneDoesNoHarm) {
    std::mt19937 random(4);
    const std::string source = R"({"type":"union","dataSources":["a",{"name":"b"}]})";
    for (const std::string& line :
         {nativeLine(kLogStart, 5, Json().set("queryId", "}"), "", source),
          nativeLine(kLogStart, 5, Json::Object(), "", source, true), sqlLine(kLogStart, 5, "s", "x")}) {
        for (size_t size = 0; size + 1 < line.size(); ++size)
            EXPECT_FALSE(attempt([&] { return RequestLineReader().readLine(line.substr(0, size)); })) << size;
        for (int round = 0; round < 3000; ++round) {
            std::string damaged = line;
            damaged.replace(random() % line.size(), random() % 4, randomText(random).substr(1));
            const auto query = attempt([&] { return RequestLineReader().readLine(damaged); });
            EXPECT_TRUE(query ? !*query || (*query)->millis >= 0 : !query.error().message.empty());
        }
    }
}

TEST(RequestLines, SqlIsOneQueryWithTheTablesAndSlowestTextOfItsNativeOnes) {
    RequestLineReader reader;
    const Json context = Json().set("sqlQueryId", "s");
    const std::string join = R"({"type":"join","left":{"name":"shop"},"right":{"query":{"dataSource":"cities"}}})";
    EXPECT_FALSE(reader.readLine(nativeLine(kLogStart, 30, context, "", join)));
    EXPECT_FALSE(reader.readLine(nativeLine(kLogStart, 10, context, "", R"("ads")")));
    const ReportedQuery query = reader.readLine(sqlLine(kLogStart, 70, "s", "SELECT 1")).value();
    EXPECT_EQ(query.millis, 70);
    EXPECT_EQ(query.dataSource, "ads, cities, shop");
    EXPECT_THAT(query.native, HasSubstr("join"));
    EXPECT_EQ(reader.readLine(nativeLine(kLogStart, 9, Json(context).set("queryFailTime", 1)))->vantage,
              Vantage::kPart);
    EXPECT_EQ(reader.readLine("10:00 INFO [qtp] Logger - " + nativeLine(kLogStart, 9, context))->vantage,
              Vantage::kWhole);
}

TEST(RequestLogs, AreFollowedThroughGrowthRotationAndCompression) {
    const TemporaryFolder folder;
    const Path log = folder.path() / "broker.log";
    LatencyStore store;
    RequestLogFollower follower(store);
    const auto append = [&](const std::string& text) {
        std::ofstream(log, std::ios::app) << text;
        return follower.catchUp(folder.path());
    };
    EXPECT_EQ(append("\xEF\xBB\xBF" + numberedLine(1) + numberedLine(2).substr(0, 50)).numRequests, 1);
    EXPECT_EQ(append(numberedLine(2).substr(50)).problem, "");
    std::ofstream(log, std::ios::app) << numberedLine(3);
    writeFile(folder.path() / "broker.log.1.gz", gzipped(readFile(log)));
    writeFile(log, "");
    EXPECT_EQ(append(numberedLine(4)).numRequests, 4);
    std::filesystem::rename(log, folder.path() / "broker.log.2");
    const LogReading reading = append(numberedLine(5) + "\r\nnonsense\n" + numberedLine(6));
    EXPECT_EQ(reading.numRequests, 6);
    EXPECT_EQ(reading.numSkipped, 1);
    EXPECT_THAT(reading.problem, HasSubstr("broker.log, line 3"));
    follower.catchUp(log);
    const LatencyReport report = store.report();
    ASSERT_EQ(report.servers.size(), 1);
    EXPECT_EQ(report.servers[0].name, "broker");
    EXPECT_EQ(report.servers[0].overall.numQueries, 6);
}

TEST(RequestLogs, SayWhyTheyCannotBeRead) {
    const TemporaryFolder folder;
    LatencyStore store;
    const auto problemOf = [&](const std::string& bytes) {
        writeFile(folder.path() / "a.log", bytes);
        return RequestLogFollower(store).catchUp(folder.path()).problem;
    };
    std::string withBareReturns = numberedLine(1) + numberedLine(2);
    std::ranges::replace(withBareReturns, '\n', '\r');
    EXPECT_THAT(problemOf(withBareReturns), HasSubstr("LF or CRLF"));
    EXPECT_THAT(problemOf("hello\n"), HasSubstr("holds no request"));
    EXPECT_THAT(problemOf(gzipped(numberedLine(1) + numberedLine(2)).substr(0, 60)), HasSubstr("gzip"));
    EXPECT_THAT(RequestLogFollower(store).catchUp(folder.path() / "absent").problem, HasSubstr("no file or folder"));
}

TEST(RequestLogs, TakeTheirServersNameFromThePath) {
    EXPECT_EQ(serverOfLog("/in", "/in/broker1/requests/2024-01-31.log"), "broker1");
    EXPECT_EQ(serverOfLog("/in/broker1/logs", "/in/broker1/logs/2024-01-31.log.gz"), "broker1");
    EXPECT_EQ(serverOfLog("/in", "/in/host/broker-2024-01-31.log"), "host/broker");
    EXPECT_EQ(serverOfLog("/in/h.example.com.log", "/in/h.example.com.log"), "h.example.com");
}

}  // namespace

}  // namespace henge
