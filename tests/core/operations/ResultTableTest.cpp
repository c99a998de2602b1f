#include <gtest/gtest.h>

#include "core/operations/ResultTable.h"

namespace henge {

namespace {

/// The columns, with a star on the time column, then each row.
std::string tableOf(const std::string& query, std::string_view answer) {
    ResultTable table = orThrow(tabulate(query, answer));
    if (table.timeColumn) table.columns[*table.timeColumn] += "*";
    std::string text;
    for (const std::string& column : table.columns) text += column + " ";
    for (const auto& row : table.rows) text += Json(row).dump();
    return text;
}

TEST(ResultTable, TimeseriesFollowsTheQuerysOrder) {
    EXPECT_EQ(tableOf(R"({"queryType":"timeseries", /* typed */ "postAggregations":[{"name":"p"}],
                          "aggregations":[{"name":"z"},{"type":"filtered","aggregator":{"name":"timestamp"}}],})",
                      R"([{"timestamp":"1970-01-01T01:00:01+01:00","result":{"p":1.5,"timestamp":2,"z":3}},
                          {"timestamp":null,"result":{"z":4}}])"),
              "timestamp* z timestamp p [1000,3,2,1.5][null,4,null,null]");
}

TEST(ResultTable, TopNHasATimeOnlyWhenItHasBuckets) {
    const std::string query =
        R"({"queryType":"topN","dimension":{"dimension":"c","outputName":"city"},"aggregations":[{"name":"n"}])";
    const char* answer = R"([{"timestamp":"1970-01-01","result":[{"n":2,"city":"Oslo"},{"n":1,"city":null}]}])";
    EXPECT_EQ(tableOf(query + "}", answer), R"(city n ["Oslo",2][null,1])");
    EXPECT_EQ(tableOf(query + R"(,"granularity":"day"})", answer), R"(timestamp* city n [0,"Oslo",2][0,null,1])");
    EXPECT_EQ(tableOf(query + "}", "[]"), "city n ");
}

TEST(ResultTable, GroupByReadsBothRowShapes) {
    const std::string query = R"({"queryType":"groupBy","aggregations":[{"name":"n"}],
        "dimensions":["a",{"type":"listFiltered","delegate":{"dimension":"b"}}],"granularity":)";
    for (const char* answer :
         {R"([{"timestamp":"1970-01-01","event":{"n":1,"b":"y","a":"x"}}])", R"([[0,"x","y",1]])"}) {
        EXPECT_EQ(tableOf(query + R"("day"})", answer), R"(timestamp* a b n [0,"x","y",1])");
    }
    EXPECT_EQ(tableOf(query + R"({"type":"all"}})", R"([["x","y",1]])"), R"(a b n ["x","y",1])");
}

TEST(ResultTable, ScanJoinsBatchesWithDifferentColumns) {
    EXPECT_EQ(tableOf(R"({"queryType":"scan"})", R"([{"columns":["a","__time"],"events":[{"__time":5,"a":["x","y"]}]},
                                                     {"columns":["__time","b"],"events":[[6,7]]}])"),
              R"(a __time* b [["x","y"],5,null][null,6,7])");
}

TEST(ResultTable, OtherAnswersGiveTheirMembers) {
    EXPECT_EQ(
        tableOf(R"({"queryType":"timeBoundary"})", R"([{"timestamp":"1970","result":{"maxTime":"b","minTime":"a"}}])"),
        R"(minTime maxTime ["a","b"])");
    EXPECT_EQ(tableOf("{}", R"([{"id":"s"},3,{"size":1}])"),
              R"(id value size ["s",null,null][null,3,null][null,null,1])");
    EXPECT_EQ(tableOf("{}", R"({"a":1})"), "a [1]");
    EXPECT_EQ(tabulate("{}", "[{").error().code, ErrorCode::kMalformedJson);
}

}  // namespace

}  // namespace henge
