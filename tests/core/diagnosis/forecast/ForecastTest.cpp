#include <gmock/gmock.h>

#include <numeric>

#include "core/base/JsonParser.h"
#include "core/diagnosis/forecast/RuleTimeline.h"
#include "tests/core/diagnosis/forecast/Stage.h"

namespace henge {

namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using Lines = std::vector<std::string>;

constexpr const char* kOnCold = R"([{"type": "loadForever", "tieredReplicants": {"cold": 1}}])";
constexpr const char* kTwoOnHot = R"([{"type": "loadForever", "tieredReplicants": {"hot": 2}}])";
constexpr const char* kTenDays =
    R"([{"type": "loadByPeriod", "period": "P10D", "tieredReplicants": {"hot": 1}}, {"type": "dropForever"}])";

/// "hot +1 -2 ~3 =4": loads, drops, moves and the copies at the end.
Lines tiersOf(const Forecast& forecast) {
    Lines lines;
    for (const TierOutlook& each : forecast.tiers) {
        lines.push_back(fmt::format("{} +{} -{} ~{} ={}", each.tier.str(), each.work.loads.numSegments,
                                    each.work.drops.numSegments, each.work.moves.numSegments,
                                    each.work.end.numSegments));
    }
    return lines;
}

Lines linesOf(const std::vector<SegmentFate>& fates) {
    Lines lines;
    for (const SegmentFate& each : fates)
        lines.push_back(
            fmt::format("{} {}{}", each.total.numSegments, slugOf(each.reason), each.isAlreadySo ? " anyway" : ""));
    return lines;
}

Lines linesOf(const std::vector<Unplaced>& shortfalls) {
    Lines lines;
    for (const Unplaced& each : shortfalls)
        lines.push_back(
            fmt::format("{} {}{}", each.copies.numSegments, slugOf(each.reason), each.isAlreadySo() ? " anyway" : ""));
    return lines;
}

Lines warningsOf(const Forecast& forecast) {
    Lines lines;
    for (const RuleWarning& each : forecast.warnings) lines.push_back(each.text);
    return lines;
}

class ForecastTest : public testing::Test, protected Stage {
protected:
    ForecastTest() {
        addServer("h1", "hot");
        addServer("h2", "hot");
        addServer("c1", "cold", 250);
    }

    Forecast run(const Scenario& scenario) { return orThrow(foretell(scenario)); }
};

TEST_F(ForecastTest, MovesDataBetweenTiersWithoutALoss) {
    addDay(1, {"h1"});
    addDay(2, {"h2"});
    const Forecast result = run(withRules(kOnCold));
    EXPECT_THAT(tiersOf(result), ElementsAre("cold +2 -0 ~0 =2", "hot +0 -2 ~0 =0"));
    EXPECT_EQ(result.tiers[0].work.end.numBytes, 200);
    EXPECT_EQ(result.summary(), "No data loses its last copy, and everything fits.");
}

TEST_F(ForecastTest, TheOldTierKeepsWhatTheNewHasNoRoomFor) {
    for (int day = 1; day <= 3; ++day) addDay(day, {"h1"});
    const Forecast result = run(withRules(kOnCold));
    EXPECT_THAT(tiersOf(result), ElementsAre("cold +2 -0 ~0 =2", "hot +0 -2 ~0 =1"));
    EXPECT_THAT(linesOf(result.shortfalls), ElementsAre("1 no-room"));
    EXPECT_THAT(result.losses, IsEmpty());
    EXPECT_FALSE(result.fits());
}

TEST_F(ForecastTest, RoomIsJudgedByServer) {
    for (int day = 1; day <= 5; ++day) addDay(day, {"h1"});
    Scenario scenario = withRules(kOnCold);
    scenario.added = {{Name("cold")}};
    EXPECT_THAT(linesOf(run(scenario).shortfalls), ElementsAre("1 no-room"));
    scenario.added = {{Name("cold"), 100, 3}};
    EXPECT_TRUE(run(scenario).fits());
}

TEST_F(ForecastTest, AMisspeltTierAloneDropsEveryCopy) {
    addDay(1, {"h1"});
    addDay(2, {"h2"});
    const Forecast result = run(withRules(R"([{"type": "loadForever", "tieredReplicants": {"Hot": 1}}])"));
    EXPECT_THAT(linesOf(result.losses), ElementsAre("2 tier-has-no-servers"));
    EXPECT_EQ(result.losses[0].describeIntervals(), "1970-01-02 to 1970-01-04");
    EXPECT_THAT(warningsOf(result), ElementsAre(HasSubstr("Did you mean \"hot\"?")));
    EXPECT_THAT(run(withRules(R"([{"type": "loadForever", "tieredReplicants": {"hot": 1, "clod": 1}}])")).losses,
                IsEmpty());
}

TEST_F(ForecastTest, ALostTierIsNotTakenForAMisspeltOne) {
    addServer("n1", "hot2");
    addDay(1, {"h1"});
    const Forecast result = run({.lost = {Name("h1"), Name("h2")}});
    ASSERT_THAT(linesOf(result.losses), ElementsAre("1 tier-has-no-servers"));
    EXPECT_THAT(result.losses[0].why, testing::EndsWith("loses all its servers."));
}

TEST_F(ForecastTest, TellsTheChangesDoingFromWhatWasSo) {
    setRules(
        "shop",
        R"([{"type": "dropBeforeByPeriod", "period": "P50D"}, {"type": "loadForever", "tieredReplicants": {"hot": 3}}])");
    addDay(1, {"h1"});
    addDay(60, {"h1", "h2"});
    addDay(61, {});
    addDay(95, {"h1", "h2"});
    const Forecast result = run(withRules(
        R"([{"type": "dropBeforeByPeriod", "period": "P10D"}, {"type": "loadForever", "tieredReplicants": {"hot": 3}}])"));
    EXPECT_THAT(linesOf(result.losses), ElementsAre("1 dropped-by-rule", "1 dropped-by-rule anyway"));
    EXPECT_THAT(linesOf(result.markedUnused), ElementsAre("2 dropped-by-rule", "1 dropped-by-rule anyway"));
    EXPECT_THAT(linesOf(result.shortfalls), ElementsAre("1 too-few-servers anyway"));
    EXPECT_TRUE(result.fits());
    EXPECT_EQ(result.tiers[1].describeWorkAnyway(), "Even with no change, \"hot\" loads 2 copies and drops 1 copy.");
}

TEST_F(ForecastTest, NoMatchingRuleLeavesCopiesAndZeroReplicasDropsThem) {
    addDay(1, {"h1", "c1"});
    const Forecast result = run(withRules("[]", "_default"));
    EXPECT_THAT(tiersOf(result), ElementsAre("cold +0 -0 ~0 =1", "hot +0 -0 ~0 =1"));
    EXPECT_THAT(warningsOf(result), ElementsAre(HasSubstr("match no rule")));
    EXPECT_THAT(linesOf(run(withRules(R"([{"type": "loadForever", "tieredReplicants": {}}])")).losses),
                ElementsAre("1 zero-replicas"));
}

TEST_F(ForecastTest, AnOvershadowedSegmentIsRuledOnlyOnceUncovered) {
    addSegment("shop", {0, 2 * kDay}, {"h1"}).isOvershadowed = true;
    for (const int day : {0, 1}) addDay(day, {"h2"}).id.version = Name("v2");
    EXPECT_THAT(tiersOf(run(withRules(kOnCold))), ElementsAre("cold +2 -0 ~0 =2", "hot +0 -2 ~0 =1"));
    const Forecast result = run(withRules(R"([{"type": "dropByInterval", "interval": "1970-01-01/1970-01-02"},
                                              {"type": "loadForever", "tieredReplicants": {"cold": 1}}])"));
    EXPECT_THAT(tiersOf(result), ElementsAre("cold +2 -0 ~0 =2", "hot +0 -3 ~0 =0"));
    EXPECT_THAT(linesOf(run(withRules(R"([{"type": "dropForever"}])")).markedUnused), ElementsAre("3 dropped-by-rule"));
}

TEST_F(ForecastTest, ALostCorePartitionHidesItsSiblings) {
    for (const int partition : {0, 1}) {
        UsedSegment& segment = addDay(1, {partition == 0 ? "h1" : "h2"});
        segment.id.partition = partition;
        segment.numCorePartitions = 2;
        segment.numBytes = 600;
    }
    Scenario scenario{.lost = {Name("h1")}};
    EXPECT_THAT(linesOf(run(scenario).losses), ElementsAre("1 nowhere-to-reload", "1 core-partition-missing"));
    scenario.added = {{Name("hot")}};
    const Forecast result = run(scenario);
    EXPECT_THAT(linesOf(result.losses), ElementsAre("1 until-reloaded", "1 hidden-until-reloaded"));
    EXPECT_EQ(result.summary(), "Queries lose 2 segments (1.2 KiB) until reloaded.");
}

TEST_F(ForecastTest, ADrainMovesOnlyWhatAnotherServerLacks) {
    setRules("twice", kTwoOnHot);
    setRules("pinned", R"([{"type": "broadcastByPeriod", "period": "P1D"}])");
    addDay(1, {"h1"});
    addSegment("twice", {0, kDay}, {"h1", "h2"});
    addSegment("pinned", {0, kDay}, {"h1"});
    addSegment("pinned", {99 * kDay, 100 * kDay}, {"h1", "h2", "c1"});
    const Forecast result = run({.drained = {Name("h1")}});
    EXPECT_THAT(tiersOf(result), ElementsAre("cold +0 -0 ~0 =1", "hot +0 -1 ~1 =5"));
    EXPECT_THAT(linesOf(result.shortfalls), ElementsAre("1 not-draining", "1 not-draining"));
    EXPECT_THAT(result.shortfalls[0].why, HasSubstr("broadcast rule"));
    EXPECT_THAT(result.losses, IsEmpty());
}

TEST_F(ForecastTest, ALaterDateAgesDataAndKeepsWhatWasDroppedOnTheWay) {
    setRules("shop", kTenDays);
    setRules(
        "web",
        R"([{"type": "loadByPeriod", "period": "P3D", "tieredReplicants": {"hot": 1}}, {"type": "dropByPeriod", "period": "P8D"}])");
    addDay(92, {"h1"});
    addSegment("web", {99 * kDay, 100 * kDay}, {"h1"});
    EXPECT_THAT(run({.date = kNow + 3 * kDay - 1}).losses, IsEmpty());
    EXPECT_EQ(totalOf(run({.date = kNow + 3 * kDay}).markedUnused).numSegments, 2);
    EXPECT_EQ(totalOf(run({.date = kNow + 50 * kDay}).markedUnused).numSegments, 2);
}

TEST_F(ForecastTest, WhatCannotBeToldIsUnknown) {
    addDay(1, {"h1"});
    const Forecast result = run(withRules(R"([{"type": "loadForevr"}])"));
    EXPECT_THAT(result.unknowns, ElementsAre(HasSubstr("The fate of 1 segment is unknown")));
    EXPECT_THAT(warningsOf(result), ElementsAre(HasSubstr("Did you mean \"loadForever\"?")));
    EXPECT_EQ(result.summary(), "No data is known to lose its last copy.");
    apply(InventoryLost{Name("h2"), "Refused."});
    EXPECT_THAT(run({}).unknowns, ElementsAre(HasSubstr("served by h2")));
    setAnswer({Question::Topic::kRules, kCoordinator}, "nonsense");
    EXPECT_THAT(foretell({}).error().message, HasSubstr("Cannot read the rules"));
}

TEST_F(ForecastTest, RefusesServersThatItDoesNotKnow) {
    EXPECT_THAT(foretell({.lost = {Name("h9")}}).error().message, HasSubstr("No Historical is named \"h9\""));
    EXPECT_THAT(foretell({.added = {{Name("warm")}}}).error().message, HasSubstr("no server to take a size from"));
    EXPECT_EQ(foretell({.added = {{Name("hot"), 1, INT64_MAX}}}).error().code, ErrorCode::kInvalidInput);
}

TEST_F(ForecastTest, WarnsOnlyOfRulesThatCanNeverWin) {
    addDay(95, {"h1"});
    const auto neverWins = [&](const std::string& first, const std::string& second) {
        return testing::Value(warningsOf(run(withRules("[" + first + "," + second + "]"))),
                              Contains(HasSubstr("can never win")));
    };
    const auto byPeriod = [](const char* effect, const char* period) {
        return fmt::format(R"({{"type": "{}ByPeriod", "period": "{}"}})", effect, period);
    };
    EXPECT_TRUE(neverWins(R"({"type": "dropForever"})", byPeriod("load", "P1D")));
    EXPECT_TRUE(neverWins(byPeriod("load", "P1M"), byPeriod("load", "P7D")));
    EXPECT_FALSE(neverWins(byPeriod("load", "P7D"), byPeriod("load", "P1M")));
    EXPECT_FALSE(neverWins(byPeriod("load", "P1M"), byPeriod("load", "P30D")));
    EXPECT_FALSE(neverWins(byPeriod("drop", "P1M"), byPeriod("load", "P7D")));
    EXPECT_FALSE(
        neverWins(byPeriod("load", "P1Y"), R"({"type": "dropByInterval", "interval": "1970-01-01/1970-02-01"})"));
}

TEST_F(ForecastTest, WarnsThatLooserRulesRestoreNothing) {
    setRules("shop", kTenDays);
    addDay(95, {"h1"});
    setAnswer({Question::Topic::kDynamicConfig, kCoordinator}, parseJson(R"({"pauseCoordination": true})"));
    EXPECT_THAT(warningsOf(run(withRules(kTwoOnHot))),
                ElementsAre(HasSubstr("until you mark them used"), HasSubstr("paused")));
    EXPECT_THAT(warningsOf(run(withRules(kTwoOnHot, "shpo"))), Contains(HasSubstr("Did you mean \"shop\"?")));
}

TEST_F(ForecastTest, TheTimelineSharesOutEveryByte) {
    setRules("shop", kTenDays);
    addDay(1, {});
    addSegment("shop", {80 * kDay, 91 * kDay}, {});
    addSegment("web", {0, kDay}, {});
    judge([&](Inquiry& inquiry) {
        const RuleTimeline timeline = traceRules(snapshot().segments, *inquiry.rules(), Name("shop"), kNow, kNow, {});
        ASSERT_EQ(timeline.shares.size(), 4);
        for (const size_t index : {0, 1}) {
            const RuleTimeline::Share& share = timeline.shares[index];
            EXPECT_EQ(share.segments, (Holding{1, 100}));
            EXPECT_NEAR(std::accumulate(share.bytes.begin(), share.bytes.end(), 0.0), 100, 1e-6);
        }
        EXPECT_THAT(timeline.shares[0].times, ElementsAre(Interval{90 * kDay, timeline.range.end}));
        EXPECT_THAT(timeline.shares[2].times, IsEmpty());
    });
}

}  // namespace

}  // namespace henge
