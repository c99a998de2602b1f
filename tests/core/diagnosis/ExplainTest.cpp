#include <gmock/gmock.h>
#include "core/base/JsonParser.h"
#include "core/diagnosis/Report.h"
#include "tests/core/diagnosis/ScriptedCluster.h"

namespace henge {

namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using Topic = Question::Topic;

class Explain : public testing::Test, protected ScriptedCluster {
protected:
    Explain() {
        addHistorical("h:1");
        addHistorical("h:2");
    }

    std::string causesOf(const SegmentId& id) {
        const Explanation brief = explain(id);
        EXPECT_EQ(brief.isHealthy == false, !brief.causes.empty());
        EXPECT_EQ(slugsOf(explain(id, true).causes), slugsOf(brief.causes));
        return slugsOf(brief.causes);
    }

    void setRuns(Millis startAge, Millis endAge) {
        overrides[{Topic::kRuns, ""}] = answerOf(fmt::format(
            R"({{"dutyGroups": [{{"name": "HistoricalManagementDuties", "lastRunStart": "{}", "lastRunEnd": "{}"}}]}})",
            formatTime(kNow - startAge), formatTime(kNow - endAge)));
    }

    static Answer changeAgo(Millis age, std::string_view key) {
        return answerOf(fmt::format(R"([{{"key": "{}", "auditTime": "{}"}}])", key, formatTime(kNow - age)));
    }

    const SegmentId served = add("a", 0, {"h:1", "h:2"}).id;
    const SegmentId lacking = add("a", 1, {"h:1"}).id;
};

TEST_F(Explain, AHealthySegmentHasNoCauseWhateverElseAils) {
    config.set("pauseCoordination", true);
    const Explanation explanation = explain(served);
    EXPECT_EQ(explanation.isHealthy, true);
    EXPECT_EQ(explanation.chain.at(static_cast<size_t>(Step::kServed)).summary, "2 of 2 copies");
    EXPECT_EQ(causesOf(lacking), "coordination-paused");
    EXPECT_EQ(explain(lacking).chain.at(static_cast<size_t>(Step::kCoordinator)).state, ChainLink::State::kBroken);
    EXPECT_THAT(explain(lacking).probeTargets, IsEmpty());
}

TEST_F(Explain, AsksOnlyAboutItsOwnDatasourceAndHolders) {
    addHistorical("other:1", "cold");
    add("b", 0, {"other:1"});
    explain(served);
    for (const Question& question : asked) {
        EXPECT_NE(question.server, Name("other:1"));
        EXPECT_TRUE(question.dataSource.isEmpty() || question.dataSource == Name("a"));
        EXPECT_NE(question.topic, Topic::kLoadOrder);
    }
}

TEST_F(Explain, SettlesAnIdThatReadsInTwoWays) {
    const SegmentId id = add("x_2019-01-01T00:00:00.000Z_2019-01-02T00:00:00.000Z_y", 0, {"h:1", "h:2"}, "v_2").id;
    EXPECT_EQ(explain(id).segment, id);
    remove(ServerRole::kCoordinator);
    EXPECT_EQ(explain(id).segment, id);
}

TEST_F(Explain, TellsTheStatesOfMetadataApart) {
    EXPECT_EQ(causesOf({Name("a"), served.interval, Name("v0")}), "not-in-metadata");
    Segment& unused = add("a", 2, {});
    unused.usage = Usage::kUnused;
    EXPECT_EQ(causesOf(unused.id), "marked-unused");
    overrides[{Topic::kUnusedSegments, ""}] = refusal(404);
    EXPECT_EQ(causesOf(unused.id), "marked-unused");

    Segment& half = add("a", 2, {}, "v2");
    half.id.interval.end -= kHour;
    EXPECT_EQ(causesOf(unused.id), "marked-unused");
    half.id.interval.end += kHour;
    EXPECT_EQ(causesOf(unused.id), "overshadowed");

    Segment& live = add("a", 3, {"task:1"});
    live.usage = Usage::kUnknown;
    EXPECT_EQ(causesOf(live.id), "not-published");
}

TEST_F(Explain, WhatCannotBeReadIsNeverACause) {
    const SegmentId unlisted{Name("a"), served.interval, Name("v0")};
    overrides[{Topic::kUnusedSegments, ""}] = overrides[{Topic::kAnyRecord, ""}] = refusal(403);
    EXPECT_EQ(causesOf(unlisted), "unexplained");
    overrides[{Topic::kRuleHistory, ""}] = refusal(500);
    EXPECT_EQ(causesOf(unlisted), "metadata-store-down");

    overrides = {{{Topic::kRoutes, ""}, refusal(0)}};
    EXPECT_EQ(explain(served).isHealthy, std::nullopt);
    EXPECT_THAT(explain(served).unknowns, ElementsAre(HasSubstr("routes of the Broker b:1")));
    overrides = {{{Topic::kServedSegments, ""}, refusal(500)}, {{Topic::kFeed, "h:2"}, refusal(0)}};
    EXPECT_EQ(explain(served).isHealthy, std::nullopt);
    overrides = {{{Topic::kRules, ""}, answerOf(R"({"a": [{"type": "loadByMoonPhase"}]})")}};
    EXPECT_EQ(explain(served).isHealthy, std::nullopt);
    overrides = {{{Topic::kDynamicConfig, ""}, refusal(403)}};
    EXPECT_EQ(causesOf(lacking), "unexplained");
    EXPECT_THAT(explain(lacking).probeTargets, IsEmpty());
}

TEST_F(Explain, AbsenceMayBeALackOfPermission) {
    const SegmentId id{Name("secret"), served.interval, Name("v1")};
    EXPECT_THAT(explain(id).causes.at(0).evidence, testing::Not(HasSubstr("not permitted")));
    properties["c:1"].set("druid.auth.authorizers", R"(["basic"])");
    EXPECT_THAT(explain(id).causes.at(0).evidence, HasSubstr("absent, or not permitted"));
}

TEST_F(Explain, RulesCountBackFromTheCoordinatorsClock) {
    const Millis days = (kNow - served.interval.end) / kDay;
    const std::string rules = fmt::format(
        R"({{"a": [{{"type": "dropBeforeByPeriod", "period": "P{}D"}}], "_default": [{{"type": "loadForever"}}]}})",
        days + 1);
    Answer& answer = overrides[{Topic::kRules, ""}] = answerOf(rules);
    EXPECT_EQ(causesOf(served), "");
    answer.clockLead = kDay;
    EXPECT_EQ(causesOf(served), "dropped-by-rule");
}

TEST_F(Explain, NoticesAPartialRuleThatFallsThrough) {
    setRules("a", R"([{"type": "loadPartialForever", "matcher": {}}])");
    segments[1].replicationFactor = 1;
    EXPECT_EQ(causesOf(lacking), "partial-load");
}

TEST_F(Explain, TellsAStallFromARunUnderWayAndFromALiftedPause) {
    setRuns(kSecond, 61 * kSecond);
    EXPECT_EQ(causesOf(lacking), "load-failing");
    setRuns(kSecond, 10 * kMinute);
    EXPECT_EQ(causesOf(lacking), "coordinator-stalled");
    overrides[{Topic::kConfigHistory, ""}] = changeAgo(0, "coordinator.config");
    EXPECT_EQ(causesOf(lacking), "not-yet-assigned");
    setRuns(10 * kMinute, 11 * kMinute);
    EXPECT_EQ(causesOf(lacking), "coordinator-stalled");
}

TEST_F(Explain, AnUnreachableServerMattersToItsTierUnlessItStopsAllRuns) {
    addHistorical("locked:1", "locked");
    overrides[{Topic::kSyncs, "c:1"}] = answerOf(R"({"locked:1": {"consecutiveFailedAttemptCount": 3}})");
    EXPECT_EQ(causesOf(lacking), "load-failing");
    setRules("b", R"([{"type": "loadForever", "tieredReplicants": {"locked": 1}}])");
    EXPECT_EQ(causesOf(add("b", 0, {}).id), "server-unreachable");
    overrides[{Topic::kQueueSizes, ""}] = answerOf(R"({"h:1": {}, "h:2": {}})");
    setRuns(kSecond, 2 * kSecond);
    EXPECT_EQ(causesOf(lacking), "server-unreachable coordinator-stalled");
}

TEST_F(Explain, DoubtsALeaderThatDeniesItOrKeepsChanging) {
    Answer& denial = overrides[{Topic::kIsLeader, ""}] = refusal(404);
    denial.json.set("leader", false);
    EXPECT_EQ(causesOf(lacking), "leader-unstable");
    overrides.clear();
    ClusterSnapshot restless = snapshot(true);
    restless.leaderChanges = {kNow - kMinute, kNow - 2 * kSecond, kNow};
    std::string slugs;
    judge(restless, [&](Inquiry& inquiry) { slugs = slugsOf(henge::explain(inquiry, {lacking}, {}).causes); });
    EXPECT_EQ(slugs, "leader-unstable");
}

TEST_F(Explain, NeverProbesWhatNoRunHasOrdered) {
    EXPECT_THAT(explain(lacking).probeTargets, ElementsAre(Name("h:2")));
    const auto expectWaiting = [&] {
        EXPECT_EQ(causesOf(lacking), "not-yet-assigned");
        EXPECT_THAT(explain(lacking).probeTargets, IsEmpty());
    };
    for (const int factor : {-1, 1}) {
        segments[1].replicationFactor = factor;
        expectWaiting();
    }
    segments[1].replicationFactor.reset();
    overrides = {{{Topic::kMissingAtLastRun, ""}, answerOf("{}")}};
    expectWaiting();
    overrides = {{{Topic::kRuleHistory, ""}, changeAgo(0, "a")}};
    expectWaiting();
    overrides = {{{Topic::kRuleHistory, ""}, changeAgo(0, "another")}};
    EXPECT_EQ(causesOf(lacking), "load-failing");
    servers.back().startedAt = kNow;
    expectWaiting();
}

TEST_F(Explain, WeighsEachServerThatLacksACopy) {
    servers.back().maxBytes = 2500;
    EXPECT_EQ(causesOf(lacking), "load-failing");
    enqueue("h:2", add("b", 0, {}).id);
    EXPECT_EQ(causesOf(lacking), "no-room");
    addHistorical("h:3");
    config.set("decommissioningNodes", Json::Array{"h:3"});
    EXPECT_EQ(causesOf(lacking), "servers-decommissioning no-room");
    servers.back().maxBytes = 10;
    EXPECT_EQ(causesOf(lacking), "no-room");
    const std::vector<ServerVerdict> verdicts = explain(lacking).verdicts;
    ASSERT_EQ(verdicts.size(), 3);
    EXPECT_EQ(verdicts[0].verdict, Verdict::kServes);
    EXPECT_EQ(verdicts[1].detail, "Needs 1000 B, and has 500 B free");
    EXPECT_EQ(verdicts[2].verdict, Verdict::kDecommissioning);
}

TEST_F(Explain, SmartLoadingOverridesTheLimits) {
    enqueue("h:2", add("b", 0, {}).id);
    config.set("maxSegmentsInNodeLoadingQueue", 1).set("replicationThrottleLimit", 0);
    EXPECT_EQ(causesOf(lacking), "load-failing");
    config.set("smartSegmentLoading", false);
    EXPECT_EQ(causesOf(lacking), "queue-full replication-throttled");
    config.set("maxSegmentsInNodeLoadingQueue", 0);
    EXPECT_EQ(causesOf(add("a", 2, {}).id), "load-failing");
    config.set("replicationThrottleLimit", 10);
    properties["c:1"].set("druid.coordinator.balancer.strategy", "cachingCost");
    EXPECT_EQ(causesOf(lacking), "no-server-chosen load-failing");
}

TEST_F(Explain, JudgesAZooKeeperQueueByItsStat) {
    properties["c:1"].set("druid.coordinator.loadqueuepeon.type", "curator");
    overrides[{Topic::kQueueFolders, ""}] = answerOf(R"({"h:2": 30000})");
    EXPECT_THAT(causesOf(lacking), testing::StartsWith("znode-too-large"));
    properties["h:2"].set("jute.maxbuffer", "4000000");
    EXPECT_EQ(causesOf(lacking), "load-failing");
}

TEST_F(Explain, PutsFirstCopiesBeforeReplicasInAQueue) {
    const SegmentId first = add("a", -5, {}).id;
    for (const SegmentId& id : {lacking, first}) enqueue("h:2", id);
    enqueue("h:1", first);
    EXPECT_EQ(slugsOf(explain(lacking, true).causes), "waiting-in-queue");
    EXPECT_THAT(explain(lacking, true).causes.at(0).evidence, HasSubstr(first.str()));
}

TEST_F(Explain, NamesAFailureByTheServersAnswer) {
    const auto causeFor = [&](const std::string& text) {
        return slugsOf(explain(lacking, false, {{{lacking, Name("h:2")}, {ProbeOutcome::Kind::kFailed, text}}}).causes);
    };
    EXPECT_EQ(causeFor("java.lang.OutOfMemoryError: Map failed"), "process-limits");
    EXPECT_EQ(causeFor("Something new"), "load-failing");
    EXPECT_EQ(causeFor("Failed to load segment[x] in all locations."), "load-failing");
    properties["h:2"].set("druid.segmentCache.locations",
                          R"([{"maxSize": "900"}, {"maxSize": 900}, {"maxSize": "900"}])");
    EXPECT_EQ(causeFor("Failed to load segment[x] in all locations."), "cache-full");
    properties["h:2"].set("druid.segmentCache.locations", R"([{"maxSize": "2k"}])");
    EXPECT_EQ(causeFor("Failed to load segment[x] in all locations."), "download-failed");
}

TEST_F(Explain, SuspectsADamagedCopyAfterALazyStart) {
    properties["h:2"].set("druid.segmentCache.lazyLoadOnStart", "true");
    ClusterSnapshot watched = snapshot(true);
    watched.activity = std::make_shared<std::vector<Activity>>(
        1, Activity{1, kNow, Activity::Kind::kDropped, Name("h:2"), lacking.str(), lacking});
    std::string slugs;
    judge(watched, [&](Inquiry& inquiry) { slugs = slugsOf(henge::explain(inquiry, {lacking}, {}).causes); });
    EXPECT_THAT(slugs, HasSubstr("local-copy-corrupt"));
}

TEST_F(Explain, ComparesPartitionNumbersNotCounts) {
    for (const int partition : {0, 2, 3}) add("p", 0, {"h:1", "h:2"}, "v1", partition).numCorePartitions = 3;
    EXPECT_EQ(causesOf(segments.back().id), "core-partition-missing");
    EXPECT_THAT(explain(segments.back().id).causes.at(0).evidence, HasSubstr("partition 1 is not-in-metadata"));
}

TEST_F(Explain, FindsWhyABrokerDoesNotRoute) {
    properties["b:1"]
        .set("druid.broker.select.tier", "strict")
        .set("druid.broker.select.tier.strict.priorities", "[5]");
    EXPECT_EQ(causesOf(served), "routing-excludes-server");
    properties.clear();
    overrides[{Topic::kRoutes, ""}] = answerOf("[]");
    EXPECT_EQ(causesOf(served), "broker-view-stale");
    overrides.clear();
    Segment& stray = add("a", 0, {"h:2"}, "v9");
    stray.usage = Usage::kUnknown;
    stray.id.interval.start -= kDay;
    EXPECT_EQ(causesOf(served), "hidden-by-stray-segment");
    EXPECT_EQ(explain(served).causes.at(0).offers.at(0).what,
              (decltype(Offer::what)(Action(DropSegments{{stray.id}}))));
}

TEST_F(Explain, ARangeGroupsItsSegmentsAndLooksIntoItsGaps) {
    add("a", 2, {"h:1", "h:2"});
    add("a", 3, {}).usage = Usage::kUnused;
    overrides[{Topic::kSupervisors, ""}] = answerOf(R"([{"id": "a", "suspended": true}])");
    const RangeExplanation range = explain("a", "2024-01-01T12/2024-01-06");
    ASSERT_EQ(range.groups.size(), 3);
    EXPECT_EQ(slugsOf(range.groups[0].example.causes), "marked-unused");
    EXPECT_EQ(slugsOf(range.groups[1].example.causes), "load-failing");
    EXPECT_EQ(range.groups[2].segments.size(), 2);
    EXPECT_THAT(range.gaps, ElementsAre(parseInterval("2024-01-05/2024-01-06")));
    EXPECT_EQ(range.gapCause->fix, "Resume the supervisor \"a\".");
    EXPECT_EQ(explain("a", "2024-01-04T10/PT1H").groups.size(), 1);
    EXPECT_EQ(explain("a", "2024-01-03T10/PT1H").isHealthy, true);
}

TEST_F(Explain, WhatTheCoordinatorHasYetToPollIsNoGap) {
    const SegmentId id = add("new", 0, {}).id;
    overrides[{Topic::kUsedSegments, ""}] = answerOf("[]");
    EXPECT_EQ(causesOf(id), "not-yet-assigned");
    const RangeExplanation range = explain("new", "2024-01-01/P1D");
    EXPECT_THAT(range.gaps, IsEmpty());
    EXPECT_EQ(slugsOf(range.groups.at(0).example.causes), "not-yet-assigned");
}

TEST_F(Explain, AReportKeepsAClustersTextOutOfTheTerminal) {
    setRules("a", R"([{"type": "loadForever", "tieredReplicants": {"\u001b[2J\n": 1}}])");
    const std::string report = reportOf(explain(served));
    EXPECT_THAT(report, HasSubstr("tier-has-no-servers"));
    EXPECT_EQ(report.find('\x1b'), std::string::npos);
}

}  // namespace

}  // namespace henge
