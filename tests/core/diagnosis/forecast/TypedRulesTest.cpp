#include <gmock/gmock.h>

#include "core/base/JsonParser.h"
#include "core/diagnosis/forecast/TypedRules.h"
#include "core/diagnosis/forecast/TypedScenario.h"

namespace henge {

namespace {

using testing::HasSubstr;

std::string faultOf(std::string_view text) {
    const auto rules = attempt([&] { return parseTypedRules(text); });
    return rules ? "" : rules.error().message;
}

TEST(TypedRules, RefusesWhatDruidWouldIgnore) {
    EXPECT_THAT(faultOf(R"([{"type": "dropForever"}, {"type": "loadForever", "tieredReplicas": {"hot": 1}}])"),
                HasSubstr("Rule 2: Druid would ignore \"tieredReplicas\". Did you mean \"tieredReplicants\"?"));
    EXPECT_THAT(faultOf(R"([{"type": "loadForever", "replicas": 1}])"), HasSubstr("names no tier"));
    EXPECT_THAT(faultOf(R"([{"type": "dropByPeriod", "period": "P1D", "include_future": false}])"),
                HasSubstr("includeFuture"));
    EXPECT_THAT(faultOf(R"([{"type": "dropForever", "period": "P1Y"}])"),
                HasSubstr("\"period\" in a dropForever rule"));
    EXPECT_THAT(faultOf(R"([{"Type": "dropForever"}])"), HasSubstr("Did you mean \"type\"?"));
    EXPECT_THAT(faultOf(R"([{"type": "loadForever", "tieredReplicants": {"hot": 1.5}}])"), HasSubstr("1.5"));
    EXPECT_THAT(faultOf(R"([{"type": "loadByPeriod", "period": "30 days"}])"), HasSubstr("such as P1D"));
    EXPECT_THAT(faultOf(R"({"shop": []})"), HasSubstr("Rules are a list"));
    EXPECT_THAT(faultOf("[3]"), HasSubstr("A rule is an object"));
}

TEST(TypedRules, KeepsWhatItDoesNotKnow) {
    const char* clean = R"([{"type":"loadByMood","mood":1},{"type":"dropForever","note":"why"}])";
    const auto rules = parseTypedRules(
        "\xEF\xBB\xBF// Mine\r\n[{\"type\": \"loadByMood\", \"mood\": 1},\r\n{\"type\": \"dropForever\", \"note\": "
        "\"why\"},]");
    EXPECT_EQ(jsonOf(rules).dump(), clean);
    EXPECT_EQ(parseJson(formatRules(jsonOf(rules))).dump(), clean);
    EXPECT_EQ(parseTypedRules(R"({"type": "dropForever"})").size(), 1);
}

TEST(TypedRules, AnotherTypeKeepsWhatStillApplies) {
    const Json rule =
        parseJson(R"({"type": "loadByPeriod", "period": "P3D", "tieredReplicants": {"hot": 2}, "note": 1})");
    EXPECT_EQ(retyped(rule, "dropBeforeByPeriod", Name("cold"), 0).dump(),
              R"({"type":"dropBeforeByPeriod","period":"P3D","note":1})");
    for (const std::string& type : kRuleTypes)
        EXPECT_EQ(faultOf(retyped(rule, type, Name("cold"), now()).dump()), "") << type;
}

TEST(TypedScenario, ReadsServersAndDates) {
    EXPECT_EQ(parseAddedServers("hot"), AddedServers{Name("hot")});
    EXPECT_EQ(parseAddedServers("hot:2:3GiB"), (AddedServers{Name("hot"), int64_t{3} << 30, 2}));
    for (const char* text : {"", ":2", "hot:x", "hot:1:big", "hot:1:0", "a:1:1g:1"})
        EXPECT_THROW(parseAddedServers(text), Failure) << text;
    const Millis today = parseTime("2024-01-31T12:00");
    EXPECT_EQ(parseComingDate("P1M", today), parseTime("2024-02-29T12:00"));
    EXPECT_EQ(parseComingDate(" in 2 days", today), parseTime("2024-02-02"));
    EXPECT_EQ(parseComingDate("today", today), today);
    for (const char* text : {"2023-01-01", "soon"}) EXPECT_THROW(parseComingDate(text, today), Failure) << text;
}

}  // namespace

}  // namespace henge
