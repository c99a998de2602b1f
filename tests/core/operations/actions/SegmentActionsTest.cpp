#include "core/operations/EmbeddedConnection.h"
#include "tests/core/operations/actions/ActionFixture.h"
#include "tests/support/Segments.h"

namespace henge {

namespace {

using Guards = ActionFixture;
using DirectOrders = ActionFixture;
using Marking = ActionFixture;

TEST_F(Guards, RefuseWhatIsNotAllowedConfirmedOrLoggable) {
    publish(monday, {&first});
    const Plan drop = plan(DropSegments{{segmentIdOf(monday)}});
    const auto refusal = [&](const Confirmation& confirmation) {
        return path->carryOut(drop, confirmation, {}).error().message;
    };
    EXPECT_THAT(refusal({}), HasSubstr("endangers 1 segment on " + zooKeeper.address()));
    EXPECT_THAT(refusal({"", "other:2181", 1}), HasSubstr("names both"));
    EXPECT_THAT(refusal({"", drop.cluster, 1000}), HasSubstr("names both"));

    Plan doctored = drop;
    doctored.numEndangered = 0;
    EXPECT_FALSE(path->carryOut(doctored, {}, {}));

    writeFile(folder.path() / "actions", "in the way");
    EXPECT_THAT(refusal(accepting(drop)), HasSubstr("cannot be logged"));

    path.emplace(orThrow(readCluster({zooKeeper.address()}, {})), folder.path());
    EXPECT_THAT(refusal(accepting(drop)), HasSubstr("is read-only"));
    EXPECT_THAT(writes(), testing::IsEmpty());
}

TEST_F(Guards, RefuseAPlanWhoseDangerHasGrown) {
    publish(monday, {&first, &second});
    const Plan drop = plan(DropSegments{{segmentIdOf(monday)}, one});
    EXPECT_EQ(drop.numEndangered, 0);
    second.change(SegmentAction::kDrop, monday);
    ASSERT_TRUE(
        eventually([&] { return path->connection().snapshot()->findHistorical(two)->served.numSegments == 0; }));
    EXPECT_THAT(path->carryOut(drop, {}, {}).error().message, HasSubstr("now endangers 1 segment"));
    EXPECT_THAT(writes(), testing::IsEmpty());
}

TEST_F(Guards, CountNoCopyThatIsUnreadableOrAboutToGo) {
    publish(monday, {&first, &second});
    coordinator.setQueues(Json::Object{{second.name(), Json::Object{{"segmentsToLoad", Json::Array()},
                                                                    {"segmentsToDrop", Json::Array{idOf(monday)}}}}});
    EXPECT_EQ(plan(DropSegments{{segmentIdOf(monday)}, one}).numEndangered, 1);
    coordinator.setQueues(Json::Object());
    second.stop();
    EXPECT_THAT(textOf(plan(DropSegments{{segmentIdOf(monday)}, one})), HasSubstr("last certain copy"));
}

TEST_F(Guards, StopAnActionWhenTheConnectionIsMadeReadOnly) {
    LoadSegments load{.server = one};
    for (int day = 0; day < 25; ++day) {
        publish(segmentJson("shop", day), {});
        load.segments.push_back(segmentIdOf(segmentJson("shop", day)));
    }
    const Plan loading = plan(load);
    const ActionOutcome outcome =
        orThrow(path->carryOut(loading, {}, {}, [&](int64_t, int64_t) { path->allowChanges(false); }));
    EXPECT_EQ(outcome.state, State::kPartlyDone);
    EXPECT_EQ(segmentsOf(*outcome.changed).size(), first.served().size());
    EXPECT_EQ(writes().size(), 1);
}

TEST_F(DirectOrders, SayFirstWhenTheCoordinatorUndoesADropAndAreUndone) {
    publish(partitionOf(monday, 0, 2), {&first, &second});
    publish(partitionOf(monday, 1, 2), {&second});
    const Plan drop = plan(DropSegments{{segmentIdOf(monday)}});
    EXPECT_THAT(drop.consequences.front().text, HasSubstr("will undo this at its next run, within 1 s"));
    EXPECT_EQ(drop.numEndangered, 2) << "its sibling is hidden";
    EXPECT_EQ(drop.lastingWay, Action(MarkSegments{shop, false, {segmentIdOf(monday)}}));

    const ActionOutcome outcome = carryOut(drop);
    EXPECT_EQ(outcome.state, State::kDone);
    EXPECT_EQ(first.served().size() + second.served().size(), 1);
    EXPECT_EQ(undo(outcome).state, State::kDone);
    EXPECT_EQ(first.served().size() + second.served().size(), 3);
    EXPECT_THAT(path->planUndo(outcome.number, {}).error().message, HasSubstr("has undone it"));

    EXPECT_THAT(textOf(plan(DropSegments{{segmentIdOf(monday)}, one})), HasSubstr("does not bring them back"));
    setConfig(R"({"pauseCoordination":true})");
    EXPECT_THAT(textOf(plan(DropSegments{{segmentIdOf(monday)}})), HasSubstr("not while it is paused"));
}

TEST_F(DirectOrders, JudgeALoadByWhatTheCoordinatorWants) {
    publish(monday, {&first});
    publish(tuesday, {});
    publish(newerMonday, {}, false);
    EXPECT_THAT(textOf(plan(LoadSegments{{segmentIdOf(tuesday)}, two})), HasSubstr("keeps them"));
    EXPECT_FALSE(plan(LoadSegments{{segmentIdOf(monday)}, one}).isNeeded);

    const Plan surplus = plan(LoadSegments{{segmentIdOf(monday)}, two});
    EXPECT_EQ(surplus.numEndangered, 0);
    EXPECT_EQ(std::get<SaveRules>(*surplus.lastingWay).rules.asArray().at(0)["tieredReplicants"]["hot"], 2);

    for (const bool old : {false, true}) {
        isOld = old;
        const Plan stray = plan(LoadSegments{{segmentIdOf(newerMonday)}, two});
        EXPECT_EQ(stray.numEndangered, 1);
        EXPECT_TRUE(std::get<MarkSegments>(*stray.lastingWay).isUsed);
        EXPECT_THAT(refusalOf(LoadSegments{{segmentIdOf(segmentJson("shop", 9))}, two}), HasSubstr("has no segment"));
    }
    EXPECT_THAT(refusalOf(LoadSegments{{segmentIdOf(monday)}, Name("typo:1")}), HasSubstr("no Historical \"typo:1\""));
}

TEST_F(DirectOrders, TrustTheFeedAndNotTheStatus) {
    publish(monday, {});
    publish(Json(tuesday).set("loadSpec", Json::Object{{"type", "local"}, {"path", "/missing"}}), {});
    const LoadSegments load{{segmentIdOf(monday), segmentIdOf(tuesday)}, one};
    ignoresWrites = true;
    const ActionOutcome belied = carryOut(plan(load));
    EXPECT_EQ(belied.state, State::kFailed);
    EXPECT_FALSE(belied.canUndo);

    ignoresWrites = false;
    numStaleSuccesses = 1;
    const ActionOutcome outcome = carryOut(plan(load));
    EXPECT_EQ(outcome.state, State::kPartlyDone);
    EXPECT_THAT(outcome.text, HasSubstr("[/missing] does not exist"));
    EXPECT_EQ(segmentsOf(*outcome.changed), std::vector{segmentIdOf(monday)});
}

TEST_F(Marking, TakesOnlyWhatIsInsideAndUndoesOnlyWhatItChanged) {
    const Json wednesday = segmentJson("shop", 2);
    publish(monday, {}, false);
    publish(tuesday, {&first});
    publish(wednesday, {&first});
    const Plan marking = plan(MarkSegments{shop, false, {}, parseInterval("2024-01-01/2024-01-03T12")});
    EXPECT_EQ(marking.numEndangered, 1);
    EXPECT_THAT(textOf(marking), HasSubstr("straddle it: " + idOf(wednesday)));

    const Json late = segmentJson("shop", 0, "v0");
    publish(late, {});
    statusOfWrites = 500;
    const uint64_t numClears = path->connection().evidence().numClears();
    const ActionOutcome outcome = carryOut(marking);
    EXPECT_EQ(outcome.state, State::kDone);
    EXPECT_GT(path->connection().evidence().numClears(), numClears);
    EXPECT_TRUE(!isUsed(tuesday) && isUsed(wednesday) && isUsed(late));
    EXPECT_THAT(writes().at(0).path, HasSubstr("/druid/indexer/v1/"));
    undo(outcome);
    EXPECT_TRUE(isUsed(tuesday) && !isUsed(monday));

    statusOfWrites = 200;
    ignoresWrites = true;
    EXPECT_EQ(carryOut(plan(MarkSegments{shop, true, {segmentIdOf(monday)}})).state, State::kFailed);
    EXPECT_THAT(refusalOf(MarkSegments{Name("shp"), false, {}, kEternity}), HasSubstr("no datasource \"shp\""));
    EXPECT_THAT(refusalOf(MarkSegments{Name(".."), false, {}, kEternity}), HasSubstr("cannot be the name"));
}

TEST_F(Marking, ForeseesVersionsAndRules) {
    publish(monday, {&first});
    publish(newerMonday, {});
    EXPECT_EQ(plan(MarkSegments{shop, false, {segmentIdOf(monday)}}).numEndangered, 1) << "it still answers";
    second.change(SegmentAction::kLoad, newerMonday);
    EXPECT_EQ(plan(MarkSegments{shop, false, {segmentIdOf(monday)}}).numEndangered, 0);
    EXPECT_THAT(textOf(plan(MarkSegments{shop, false, {segmentIdOf(newerMonday)}})), HasSubstr("An older version"));

    publish(monday, {}, false);
    EXPECT_THAT(refusalOf(MarkSegments{shop, true, {segmentIdOf(monday)}}), HasSubstr("Druid skips 1 segment"));

    publish(monday, {});
    publish(newerMonday, {}, false);
    setRules("shop", R"([{"type":"dropForever"}])");
    const Plan revival = plan(MarkSegments{shop, true, {segmentIdOf(newerMonday)}});
    EXPECT_EQ(revival.numEndangered, 1);
    EXPECT_THAT(textOf(revival), HasSubstr("because rule 1 (dropForever) matches"));
    EXPECT_EQ(std::get<SaveRules>(*revival.lastingWay).rules.asArray().size(), 2);
}

TEST_F(Marking, ShowsTheDeadlineOfAutomaticKills) {
    publish(monday, {&first});
    const MarkSegments mark{shop, false, {segmentIdOf(monday)}};
    const auto daysLeft = [&] {
        const std::optional<Millis> deadline = plan(mark).undoDeadline;
        return deadline ? (*deadline - now() + kHour) / kDay : -1;
    };
    EXPECT_EQ(daysLeft(), -1);
    setProperties(R"({"druid.coordinator.kill.on":"true"})");
    EXPECT_EQ(daysLeft(), 30);
    setProperties(
        R"({"druid.coordinator.kill.durationToRetain":"P36500D","druid.coordinator.kill.bufferPeriod":"PT48H"})");
    EXPECT_EQ(plan(mark).undoDeadline, parseTime("2024-01-02") + 36500 * kDay);
    setProperties(R"({"druid.coordinator.kill.ignoreDurationToRetain":"true"})");
    EXPECT_EQ(daysLeft(), 2);
    setConfig(R"({"killDataSourceWhitelist":["web"]})");
    EXPECT_EQ(daysLeft(), -1);
    setProperties(
        R"({"druid.manager.segments.killUnused.enabled":"true","druid.manager.segments.killUnused.bufferPeriod":"P1W"})");
    EXPECT_EQ(daysLeft(), 7);
    coordinator.setReply("/status/properties", {403});
    EXPECT_THAT(textOf(plan(mark)), HasSubstr("by itself is not known"));

    const ActionOutcome outcome = carryOut(plan(mark));
    kill(monday);
    EXPECT_THAT(path->planUndo(outcome.number, {}).error().message, HasSubstr("have been killed"));
}

TEST_F(Marking, WorksWhereUnusedSegmentsCannotBeListed) {
    isOld = true;
    publish(monday, {}, false);
    publish(tuesday, {&first});
    const Plan blind = plan(MarkSegments{shop, true, {}, parseInterval("2024-01-01/2024-02-01")});
    EXPECT_EQ(blind.numEndangered, 1) << "what comes back is unknown, and may hide Tuesday";
    const ActionOutcome outcome = carryOut(blind);
    EXPECT_TRUE(isUsed(monday));
    undo(outcome);
    EXPECT_TRUE(!isUsed(monday) && isUsed(tuesday));
}

TEST(EmbeddedActions, LoadDropAndUndoWithoutUnlocking) {
    const TemporaryFolder folder;
    const auto write = [&](const char* version) {
        const Path place = folder.path() / version;
        writeFile(place.string() + ".json",
                  writeTestSegment(citiesOn("2024-01-01"), place, "cities", version).jsonText());
        return LoadSegments{.files = {place.string() + ".json"}};
    };
    ActionPath path(orThrow(EmbeddedConnection::open({.folder = folder.path() / "node"})), folder.path());
    const auto carryOut = [&](const Result<Plan>& plan) {
        return orThrow(path.carryOut(orThrow(plan), accepting(*plan), {}));
    };
    const auto numServed = [&] { return path.connection().snapshot()->segments.size(); };

    const DropSegments drop{segmentsOf(*carryOut(path.plan(write("v1"), {})).changed)};
    EXPECT_EQ(numServed(), 1);
    EXPECT_EQ(path.plan(write("v2"), {})->numEndangered, 1);
    EXPECT_EQ(path.plan(drop, {})->numEndangered, 0);
    const ActionOutcome dropped = carryOut(path.plan(drop, {}));
    EXPECT_EQ(numServed(), 0);
    carryOut(path.planUndo(dropped.number, {}));
    EXPECT_EQ(numServed(), 1);

    std::filesystem::remove_all(folder.path() / "v1");
    EXPECT_EQ(path.plan(drop, {})->numEndangered, 1) << "the cache has the last copy";
    EXPECT_THAT(path.plan(PauseCoordination(), {}).error().message, HasSubstr("needs a cluster"));
}

}  // namespace

}  // namespace henge
