#include <gmock/gmock.h>
#include <random>
#include "core/base/JsonParser.h"
#include "core/diagnosis/forecast/Forecast.h"
#include "tests/core/diagnosis/ScriptedCluster.h"

namespace henge {

namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class Doctor : public testing::Test, protected ScriptedCluster {
protected:
    Doctor() {
        addHistorical("h:1");
        addHistorical("h:2");
        add("a", 0, {"h:1", "h:2"});
    }

    std::vector<Finding> examineWithEntry(const std::function<void(QueueEntry&)>& change) {
        ClusterSnapshot later = snapshot(true);
        auto queue = *later.queue;
        change(queue.front());
        later.queue = std::make_shared<std::vector<QueueEntry>>(queue);
        std::vector<Finding> findings;
        judge(later, [&](Inquiry& inquiry) { findings = henge::examine(inquiry); });
        return findings;
    }

    std::vector<std::string> summary() {
        std::vector<std::string> lines;
        for (const Finding& each : examine())
            lines.push_back(fmt::format("{} {} {}", severityName(each.severity), slugOf(each.cause.kind),
                                        each.segments.numSegments));
        return lines;
    }
};

TEST_F(Doctor, AHealthyClusterHasNoFinding) {
    add("a", 0, {"h:1"}, "v0").usage = Usage::kOvershadowed;
    EXPECT_THAT(summary(), IsEmpty());
}

TEST_F(Doctor, ADeadTierIsOneFindingAndHarmComesFirst) {
    for (const char* name : {"x", "y"}) {
        setRules(name, R"([{"type": "loadForever", "tieredReplicants": {"hot": 1}}])");
        for (int day = 0; day < 200; ++day) add(name, day, {});
    }
    setRules("a", R"([{"type": "loadForever", "tieredReplicants": {"_default_tier": 3}}])");
    setRules("z", R"([{"type": "loadForever", "tieredReplicants": {}}])");
    add("z", 0, {});
    EXPECT_THAT(summary(),
                ElementsAre("problem tier-has-no-servers 400", "warning too-few-servers 1", "note zero-replicas 1"));
    const Finding worst = examine().front();
    EXPECT_EQ(worst.title, "The tier \"hot\" has no servers");
    EXPECT_EQ(worst.harm, "400 segments (391 KiB) of x and y are missing from queries.");
    EXPECT_EQ(worst.examples.size(), Finding::kMaxExamples);
}

TEST_F(Doctor, AServerThatCannotBeReadBlindsOnlyItsTier) {
    addHistorical("cold:1", "cold");
    setRules("b", R"([{"type": "loadForever", "tieredReplicants": {"cold": 1}}])");
    add("b", 0, {"cold:1"});
    add("a", 1, {"h:1"});
    overrides[{Question::Topic::kFeed, "cold:1"}] = refusal(0);
    EXPECT_THAT(summary(), ElementsAre("warning load-failing 1", "unknown unreachable-from-here 0"));
}

TEST_F(Doctor, SeesWhatBrokersAnswerInPlaceOfTheUsedData) {
    add("a", 0, {"h:1"}, "v9").usage = Usage::kUnknown;
    add("b", 0, {"h:1", "h:2"}, "v0").usage = Usage::kOvershadowed;
    add("b", 0, {}, "v1").replicationFactor = -1;
    EXPECT_THAT(summary(), ElementsAre("problem hidden-by-stray-segment 1", "warning not-yet-assigned 1",
                                       "warning older-version-answers 1"));
}

TEST_F(Doctor, AnOldListDoesNotMakeAReplacedSegmentMissing) {
    add("a", 1, {});
    SnapshotBuilder builder = builderOf(true);
    const Segment newer = add("a", 1, {}, "v2");
    builder.apply(InventoryChanged{Name("h:1"), SegmentAction::kLoad, newer}, kNow + kSecond);
    std::vector<Finding> findings;
    judge(*builder.publish(), [&](Inquiry& inquiry) { findings = henge::examine(inquiry); });
    EXPECT_THAT(findings, IsEmpty());
}

TEST_F(Doctor, ABrokerThatIgnoresDataIsAProblemOnlyIfAllDo) {
    properties["b:1"].set("druid.broker.segment.watchedDataSources", R"(["other"])");
    EXPECT_THAT(summary(), ElementsAre("problem broker-ignores-datasource 1"));
    servers.push_back({Name("b:2"), ServerRole::kBroker, "http://b:2"});
    EXPECT_THAT(summary(), ElementsAre("note broker-ignores-datasource 1"));
    remove(ServerRole::kBroker);
    EXPECT_THAT(summary(), ElementsAre("problem no-broker 1"));
}

TEST_F(Doctor, TellsWhyADrainGoesNowhere) {
    config.set("decommissioningNodes", Json::Array{"h:1", "h1:1"});
    EXPECT_THAT(summary(), ElementsAre("warning not-draining 0", "note not-draining 0"));
    EXPECT_THAT(examine().front().cause.evidence, HasSubstr("already has a copy"));
    addHistorical("h:3");
    config.set("decommissioningNodes", Json::Array{"h:1"});
    EXPECT_THAT(summary(), IsEmpty());
    properties["c:1"].set("druid.coordinator.balancer.strategy", "random");
    EXPECT_THAT(summary(), ElementsAre("warning not-draining 0"));
}

TEST_F(Doctor, NotesWhatMayPuzzle) {
    setRules("a", R"([{"type": "loadForever"}, {"type": "dropForever"}])");
    servers.back().maxBytes = 1100;
    overrides[{Question::Topic::kSegmentFolders, ""}] = answerOf(R"({"h:1": 1, "gone:1": 0, "new:1": 2})");
    overrides[{Question::Topic::kPropertiesIfUp, ""}] = refusal(0);
    EXPECT_THAT(summary(), ElementsAre("note unexpected-rule 0", "note server-starting 0", "note uneven-disks 0"));
}

TEST_F(Doctor, NotesAMoveThatDoesNotEnd) {
    addHistorical("h:3");
    enqueue("h:3", segments.front().id);
    EXPECT_THAT(summary(), IsEmpty());
    const std::vector<Finding> findings = examineWithEntry([](QueueEntry& entry) { entry.firstSeenAt -= kHour; });
    ASSERT_EQ(findings.size(), 1);
    EXPECT_EQ(findings.front().cause.kind, CauseKind::kSlowBalancing);
}

TEST_F(Doctor, ALoadThatKeepsComingBackIsFailing) {
    enqueue("h:2", add("a", 1, {"h:1"}).id);
    EXPECT_THAT(summary(), ElementsAre("warning load-in-progress 1"));
    const std::vector<Finding> findings = examineWithEntry([](QueueEntry& entry) { entry.numAttempts = 3; });
    ASSERT_EQ(findings.size(), 1);
    EXPECT_EQ(findings.front().cause.kind, CauseKind::kLoadFailing);
    EXPECT_EQ(findings.front().cause.offers.at(0).label, "Probe the load");
}

TEST_F(Doctor, APauseDoesNotHideALoadThatWasFailing) {
    enqueue("h:2", add("a", 1, {"h:1"}).id);
    config.set("pauseCoordination", true);
    const std::vector<Finding> findings =
        examineWithEntry([](QueueEntry& entry) { entry.stage = QueueEntry::Stage::kFailed; });
    ASSERT_EQ(findings.size(), 2);
    EXPECT_EQ(findings[1].cause.kind, CauseKind::kLoadFailing);
    EXPECT_THAT(findings[1].cause.offers, IsEmpty());
}

TEST_F(Doctor, APreviewCountsAMoveOutOfEveryBrokersSightAsALoss) {
    addHistorical("archive:1", "archive");
    const auto lossesIfMoved = [&] {
        Scenario scenario;
        scenario.rules[Name("a")] =
            rulesFromJson(parseJson(R"([{"type": "loadForever", "tieredReplicants": {"archive": 1}}])"));
        Result<Forecast> outlook;
        judge(snapshot(true), [&](Inquiry& inquiry) { outlook = forecast(inquiry, scenario); });
        return outlook.value().losses;
    };
    EXPECT_THAT(lossesIfMoved(), IsEmpty());
    properties["b:1"].set("druid.broker.segment.ignoredTiers", R"(["archive"])");
    EXPECT_EQ(slugOf(lossesIfMoved().at(0).reason), "broker-ignores-tier");
}

void scramble(ScriptedCluster& cluster, std::mt19937& random) {
    const auto below = [&](unsigned limit) { return static_cast<int>(random() % limit); };
    const std::array<const char*, 3> tiers{"hot", "cold", "empty"};
    std::vector<std::string> names;
    Json::Array draining;
    for (int number = below(5); number >= 0; --number) {
        cluster.addHistorical(names.emplace_back(fmt::format("h:{}", number)), tiers[below(2)], 1000 * (1 + below(20)));
        if (below(5) == 0) draining.emplace_back(names.back());
    }
    cluster.config.set("decommissioningNodes", draining).set("smartSegmentLoading", below(2) == 0);
    cluster.config.set("maxSegmentsInNodeLoadingQueue", below(4)).set("replicationThrottleLimit", below(2) * 500);
    for (const char* dataSource : {"a", "b", "c"}) {
        cluster.setRules(
            dataSource,
            fmt::format(
                R"([{{"type": "loadByInterval", "interval": "2024-01-03/P9D", "tieredReplicants": {{"{}": {}, "cold": {}}}}}])",
                below(5) == 0 ? "empty" : "hot", below(3), below(3)));
        for (int day = 0; day < 6; ++day) {
            ScriptedCluster::Segment& segment = cluster.add(dataSource, day, {});
            for (const std::string& name : names) {
                if (const int draw = below(8); draw < 3) {
                    segment.holders.push_back(name);
                } else if (draw == 3) {
                    cluster.enqueue(name, segment.id);
                }
            }
        }
    }
    cluster.setRules("_default", "[]");
}

/// The doctor explains one segment of each kind, and must not lump together two that differ.
TEST(DoctorProperty, CountsEachSegmentUnderTheCausesThatItsExplanationGives) {
    std::set<CauseKind> kindsSeen;
    for (unsigned seed = 0; seed < 60; ++seed) {
        std::mt19937 random(seed);
        ScriptedCluster cluster;
        scramble(cluster, random);
        std::map<std::pair<CauseKind, Name>, std::set<SegmentId>> expected;
        std::map<std::pair<CauseKind, Name>, std::set<SegmentId>> found;
        for (const ScriptedCluster::Segment& segment : cluster.segments) {
            for (const Cause& cause : cluster.explain(segment.id, true).causes)
                expected[{cause.kind, cause.place}].insert(segment.id);
        }
        for (const Finding& finding : cluster.examine()) {
            if (finding.cause.kind > CauseKind::kUnexplained) continue;
            found[{finding.cause.kind, finding.cause.place}] = {finding.examples.begin(), finding.examples.end()};
            kindsSeen.insert(finding.cause.kind);
        }
        ASSERT_TRUE(found == expected) << "seed " << seed;
    }
    EXPECT_GE(kindsSeen.size(), 11);
    EXPECT_FALSE(kindsSeen.contains(CauseKind::kUnexplained));
}

}  // namespace

}  // namespace henge
