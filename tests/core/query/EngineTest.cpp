#include <gmock/gmock.h>

#include <fstream>
#include <map>
#include <random>

#include "core/base/JsonParser.h"
#include "core/node/ServedSegments.h"
#include "core/node/query/QueryRunner.h"
#include "tests/support/Segments.h"

namespace henge {

namespace {

using testing::HasSubstr;

class EngineTest : public testing::Test {
protected:
    void add(const SegmentContents& contents) {
        const Path path = folder.path() / std::to_string(slices.size());
        const auto segment = std::make_shared<CachedSegment>(writeTestSegment(contents, path), path, readers);
        slices.push_back(sliceOf(segment, contents.interval));
    }

    Result<std::string> run(std::string_view members, bool isCancelled = false) {
        return attempt([&] {
            const Json json =
                parseJson(fmt::format(R"({{"dataSource": "cities", "intervals": "1900/2100", {}}})", members));
            return answerQuery(*Query::parse(json, QueryDialect::kConsole), slices, pool, [&] { return isCancelled; });
        });
    }

    TemporaryFolder folder;
    ReaderPool readers{1 << 30};
    ThreadPool pool{3};
    std::vector<SegmentSlice> slices;
};

TEST_F(EngineTest, LargeGroupingsEqualAPlainLoop) {
    std::mt19937 random(1);
    std::map<std::tuple<Millis, std::string, std::string>, std::pair<int64_t, int64_t>> groups;
    for (const char* day : {"2024-01-01", "2024-01-02"}) {
        SegmentContents contents = citiesOn(day, 0);
        StringValues users;
        StringValues tags{{"a", "b", "c"}};
        NumberValues<int64_t> sizes;
        for (int user = 0; user < 20'000; ++user) users.dictionary.emplace_back(fmt::format("u{}", user));
        for (Millis time = contents.interval.start; time < contents.interval.end; time += 200) {
            contents.times.push_back(time);
            const std::string& user = *users.dictionary[users.ids.emplace_back(random() % 20'000)];
            const int64_t size = *sizes.emplace_back(random() % 100'000);
            for (uint32_t tag = random() % 3; tag < 3; ++tag) {
                tags.ids.push_back(tag);
                if (size < 90'000 || user.find("77") == std::string::npos) continue;
                auto& [count, sum] = groups[{time / kHour * kHour, user, *tags.dictionary[tag]}];
                ++count;
                sum += size;
            }
            tags.rowEnds.push_back(tags.ids.size());
        }
        contents.columns = {{"user", users}, {"tags", tags}, {"size", sizes}};
        add(contents);
    }
    Json::Array expected;
    for (const auto& [key, totals] : groups) {
        expected.emplace_back(
            Json::Array{std::get<0>(key), std::get<1>(key), std::get<2>(key), totals.first, totals.second});
    }
    ASSERT_GT(expected.size(), 1000U);
    EXPECT_EQ(*run(R"("queryType": "groupBy", "granularity": "hour", "dimensions": ["user", "tags"],
        "filter": {"type": "and", "fields": [{"type": "like", "dimension": "user", "pattern": "%77%"},
                   {"type": "range", "column": "size", "matchValueType": "LONG", "lower": 90000}]},
        "aggregations": [{"type": "count", "name": "n"}, {"type": "longSum", "name": "s", "fieldName": "size"}],
        "context": {"resultAsArray": true})"),
              Json(expected).dump());
}

TEST_F(EngineTest, MergesMoreSegmentsThanItOpensAtOnce) {
    for (int i = 0; i < 300; ++i) add(citiesOn("2024-01-01"));
    const Json answer = parseJson(*run(R"("queryType": "topN", "dimension": "city", "metric": "n", "threshold": 1,
        "aggregations": [{"type": "longSum", "name": "n", "fieldName": "n"}])"));
    EXPECT_EQ(answer.asArray().at(0)["result"].dump(), R"([{"city":"Pune","n":2700}])");
}

TEST_F(EngineTest, TheConsoleOrdersAScanAcrossPartitions) {
    add(citiesOn("2024-01-01", 2));
    add(citiesOn("2024-01-01", 4));
    const Json answer =
        parseJson(*run(R"("queryType": "scan", "order": "descending", "limit": 4, "columns": ["n", "__time"])"));
    std::vector<int64_t> numbers;
    for (const Json& event : answer.asArray().at(0).list("events")) numbers.push_back(event.integer("n"));
    EXPECT_THAT(numbers, testing::ElementsAre(4, 3, 2, 2));
}

TEST_F(EngineTest, AVirtualColumnMayBeDeclaredButNeverRead) {
    add(citiesOn("2024-01-01"));
    const auto withVirtual = [&](std::string_view members) {
        return run(fmt::format(R"("virtualColumns": [{{"type": "expression", "name": "v0", "expression": "1"}}], {})",
                               members));
    };
    EXPECT_THAT(orThrow(withVirtual(R"("queryType": "timeseries", "aggregations": [{"type": "count", "name": "v0"}],
        "filter": {"type": "in", "dimension": "city", "values": ["v0", "Oslo"]})")),
                HasSubstr(R"("v0":2)"));
    for (
        const char* members :
        {R"("queryType": "scan")", R"("queryType": "scan", "columns": ["v0"])", R"("queryType": "search")",
         R"("queryType": "search", "searchDimensions": ["v0"])",
         R"("queryType": "groupBy", "dimensions": [{"dimension": "v0", "outputName": "d"}])",
         R"("queryType": "topN", "dimension": "v0", "threshold": 1, "metric": {"type": "dimension"})",
         R"("queryType": "timeBoundary", "filter": {"type": "not", "field": {"type": "null", "column": "v0"}})",
         R"("queryType": "timeseries", "aggregations": [{"type": "longSum", "name": "s", "fieldName": "v0"}])",
         R"("queryType": "timeseries", "aggregations": [{"type": "filtered", "aggregator": {"type": "count", "name": "c"},
            "filter": {"type": "selector", "dimension": "v0"}}])"}) {
        const auto result = withVirtual(members);
        ASSERT_FALSE(result) << members;
        EXPECT_EQ(result.error().code, ErrorCode::kUnsupported) << members;
        EXPECT_THAT(result.error().message, HasSubstr("\"v0\""));
    }
}

TEST_F(EngineTest, ADamagedColumnDoesNotCostASegmentItsSchema) {
    add(citiesOn("2024-01-01"));
    std::string bytes = readFile(folder.path() / "0/00000.smoosh");
    bytes[bytes.find("stringDictionary") - 1] = '!';
    std::ofstream(folder.path() / "0/00000.smoosh", std::ios::binary) << bytes;
    const Json columns = parseJson(orThrow(run(R"("queryType": "segmentMetadata")"))).asArray().at(0)["columns"];
    EXPECT_THAT(columns["city"].text("errorMessage"), HasSubstr("damaged"));
    EXPECT_EQ(columns["n"].text("typeSignature"), "LONG");
}

TEST_F(EngineTest, NamesWhatItRefusesOrRejects) {
    const auto expectError = [&](std::string_view members, ErrorCode code, const std::string& word) {
        const auto result = run(members);
        ASSERT_FALSE(result) << members;
        EXPECT_EQ(result.error().code, code) << members;
        EXPECT_THAT(result.error().message, HasSubstr(word));
    };
    expectError(R"("queryType": "windowOperator")", ErrorCode::kUnsupported, "windowOperator");
    expectError(R"("queryType": "segmentMetadata", "analysisTypes": ["mass"])", ErrorCode::kInvalidInput, "mass");
    expectError(R"("queryType": "scan", "filter": {"type": "expression"})", ErrorCode::kUnsupported, "expression");
    expectError(R"("queryType": "scan", "filter": {"type": "eqals"})", ErrorCode::kInvalidInput, "eqals");
    expectError(R"("queryType": "topN", "dimension": "city", "metric": "n")", ErrorCode::kInvalidInput, "threshold");
    expectError(R"("queryType": "scan", "context": {"timeout": "soon"})", ErrorCode::kInvalidContext, "timeout");
    add(citiesOn("2024-01-01", 1000));
    expectError(R"("queryType": "timeseries", "granularity": "none")", ErrorCode::kOverBudget, "coarser granularity");
    EXPECT_EQ(run(R"("queryType": "scan")", true).error().code, ErrorCode::kCancelled);
}

TEST_F(EngineTest, DamagedBytesGiveAnAnswerOrASentence) {
    SegmentContents contents = citiesOn("2024-01-01", 300);
    StringValues tags{{"a", "b"}};
    NumberValues<double> prices;
    for (uint32_t row = 0; row < 300; ++row) {
        tags.ids.insert(tags.ids.end(), row % 3, row % 2);
        tags.rowEnds.push_back(tags.ids.size());
        prices.push_back(row % 7 ? std::optional(row / 4.0) : std::nullopt);
    }
    contents.columns.insert(contents.columns.end(), {{"tags", tags}, {"price", prices}});
    const SegmentDescriptor descriptor = writeTestSegment(contents, folder.path());
    const std::string whole = readFile(folder.path() / "00000.smoosh");
    std::mt19937 random(1);
    int numErrors = 0;
    for (int round = 0; round < 1500; ++round) {
        slices.clear();
        std::string damaged = whole;
        for (int i = 0; i < 3; ++i) damaged[random() % damaged.size()] = static_cast<char>(random());
        writeFile(folder.path() / "00000.smoosh", damaged);
        slices = {sliceOf(std::make_shared<CachedSegment>(descriptor, folder.path(), readers), contents.interval)};
        const auto result = run(round % 2 ? R"("queryType": "scan")" : R"("queryType": "groupBy", "granularity": "hour",
            "dimensions": ["tags", "city", "n"], "filter": {"type": "bound", "dimension": "city", "lower": "M"},
            "aggregations": [{"type": "doubleSum", "name": "price", "fieldName": "price"}])");
        if (result) continue;
        ++numErrors;
        ASSERT_THAT(result.error().message, testing::AllOf(HasSubstr("cities_2024"), testing::EndsWith("."))) << round;
    }
    EXPECT_GT(numErrors, 300);
}

TEST_F(EngineTest, AFileCutShortUnderItsMappingFailsTheQuery) {
    add(citiesOn("2024-01-01", 50'000));
    ASSERT_TRUE(run(R"("queryType": "timeBoundary")"));
    std::filesystem::resize_file(folder.path() / "0/00000.smoosh", 0);
    EXPECT_THAT(run(R"("queryType": "scan")").error().message, HasSubstr("cut short"));
}

}  // namespace

}  // namespace henge
