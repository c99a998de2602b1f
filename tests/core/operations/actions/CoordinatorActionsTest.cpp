#include "core/operations/actions/DrainWatch.h"
#include "tests/core/operations/actions/ActionFixture.h"

namespace henge {

namespace {

using SavingRules = ActionFixture;
using Pausing = ActionFixture;

constexpr const char* kTwoCopies = R"([{"type":"loadForever","tieredReplicants":{"hot":2}}])";

TEST_F(SavingRules, KeepsWhatItDoesNotKnowAndRefusesAStaleEdit) {
    publish(monday, {&first});
    const Json rules = parseJson(
        R"([{"type":"loadForever","tieredReplicants":{"hot":2},"owner":"ops"},{"type":"novel","x":[{"y":1}]}])");
    const Plan saving = plan(SaveRules{shop, rules});
    EXPECT_EQ(saving.numEndangered, 0);
    EXPECT_THAT(textOf(saving), HasSubstr("The tier hot loads 1 copy"));

    setRules("shop", kTwoCopies);
    EXPECT_THAT(path->carryOut(saving, {}, {}).error().message, HasSubstr("changed at 2024-06-01 12:00 UTC by ops"));
    EXPECT_THAT(refusalOf(SaveRules{shop, rules, Json(Json::Array())}), HasSubstr("after they were read"));
    EXPECT_THAT(writes(), testing::IsEmpty());

    const Json respelt =
        parseJson(R"([{"tieredReplicants":{"hot":2},"useDefaultTierForNull":true,"type":"loadForever"}])");
    const ActionOutcome outcome = carryOut(plan(SaveRules{shop, rules, respelt}));
    EXPECT_EQ(outcome.state, State::kDone);
    EXPECT_EQ(parseJson(writes().at(0).body), rules);
    EXPECT_FALSE(plan(SaveRules{shop, rules}).isNeeded);

    setRules("shop", "[]");
    EXPECT_THAT(path->planUndo(outcome.number, {}).error().message, HasSubstr("after that action"));
    ignoresWrites = true;
    EXPECT_EQ(carryOut(plan(SaveRules{shop, rules})).state, State::kFailed);
}

TEST_F(SavingRules, CountsLastCopiesAndUndoBringsBackWhatADropRuleTook) {
    publish(monday, {&first});
    publish(tuesday, {&first});
    const SaveRules misspelt{shop, parseJson(R"([{"type":"loadForever","tieredReplicants":{"Hot":1}}])")};
    EXPECT_EQ(plan(misspelt).numEndangered, 2);

    // The snapshot is older than both changes.
    const Json wednesday = segmentJson("shop", 2);
    coordinator.setUsed({monday, tuesday});
    publish(tuesday, {}, false);
    publish(wednesday, {});
    const ActionOutcome outcome = carryOut(plan(SaveRules{shop, parseJson(R"([{"type":"dropForever"}])")}));
    publish(monday, {}, false);
    publish(wednesday, {}, false);
    EXPECT_EQ(undo(outcome).state, State::kDone);
    EXPECT_EQ(rulesOf("shop"), Json(Json::Array()));
    EXPECT_TRUE(isUsed(monday) && isUsed(wednesday) && !isUsed(tuesday));
}

TEST_F(SavingRules, TakesTheUnknownAsDangerous) {
    publish(monday, {&first});
    EXPECT_EQ(plan(SaveRules{shop, parseJson(R"([{"type":"novel"}])")}).numEndangered, 1);
    first.stop();
    EXPECT_EQ(plan(SaveRules{shop, parseJson(R"([{"type":"loadForever","tieredReplicants":{}}])")}).numEndangered, 1);
    EXPECT_EQ(plan(SaveRules{shop, parseJson(kTwoCopies)}).numEndangered, 0);
    coordinator.setReply("/druid/coordinator/v1/rules", {403});
    EXPECT_THAT(refusalOf(SaveRules{shop, parseJson(kTwoCopies)}), HasSubstr("Cannot read the rules"));
}

TEST_F(Pausing, SignsItsRequestAndIsUndoneOnlyWhereItWasDone) {
    const Plan pausing = plan(PauseCoordination());
    const ActionOutcome outcome = orThrow(path->carryOut(pausing, {"für\r\nX-Evil: 1 ✓"}, {}));
    EXPECT_EQ(config()["pauseCoordination"], true);
    const ServerRequest request = writes().at(0);
    EXPECT_EQ(request.body, R"({"pauseCoordination":true})");
    EXPECT_EQ(request.headers.at("x-druid-comment"), "f\xFCr  X-Evil: 1 \\u2713");
    EXPECT_EQ(request.headers.at("x-druid-author"), path->log().entries().at(0).author);
    EXPECT_FALSE(plan(PauseCoordination()).isNeeded);

    const ActionPath elsewhere(orThrow(connectToCluster({zooKeeper.address(), "/staging"})), folder.path());
    EXPECT_THAT(elsewhere.planUndo(outcome.number, {}).error().message, HasSubstr("It was done on"));
    undo(outcome);
    EXPECT_EQ(config()["pauseCoordination"], false);
    EXPECT_EQ(keyOf({"B:2181, a", "druid/"}).value(), keyOf({"a:2181,b"}).value());
}

class Draining : public ActionFixture {
protected:
    using enum DrainStatus::State;

    /// Whether the last of `servers` gets there.
    bool becomes(DrainStatus::State state, const std::vector<Name>& servers, std::string_view text = "") {
        DrainWatch watch(servers);
        return eventually([&] {
            const DrainStatus status = orThrow(watch.look(path->connection(), {})).back();
            EXPECT_TRUE(state == kSafeToTerminate || status.state != kSafeToTerminate);
            return status.state == state && status.text.find(text) != std::string::npos;
        });
    }
};

TEST_F(Draining, IsSafeOnlyWhenEmptyListedAndGivenNothing) {
    publish(monday, {&first});
    setConfig(R"({"decommissioningNodes":["retired:8083"]})");
    EXPECT_THAT(refusalOf(DrainServers{{Name("typo:1")}}), HasSubstr("no Historical"));
    const Plan draining = plan(DrainServers{{one}});
    EXPECT_THAT(textOf(draining), HasSubstr("moves 1 copy"));
    const ActionOutcome outcome = carryOut(draining);
    EXPECT_EQ(config()["decommissioningNodes"], Json(Json::Array{first.name(), "retired:8083"}));
    EXPECT_TRUE(becomes(kDraining, {one}, "1 segment left"));

    coordinator.setQueues(Json::Object{{first.name(), Json::Object{{"segmentsToLoad", 1}}}});
    second.change(SegmentAction::kLoad, monday);
    first.change(SegmentAction::kDrop, monday);
    EXPECT_TRUE(becomes(kDraining, {one}, "its queue still holds 1 load"));
    coordinator.setQueues(Json::Object());
    coordinator.setReply("/druid/coordinator/v1/duties",
                         {200, R"({"dutyGroups":[{"name":"HistoricalManagementDuties","lastRunStart":"2024"}]})"});
    EXPECT_TRUE(becomes(kDraining, {one}, "may still give it more"));
    coordinator.clearReply("/druid/coordinator/v1/duties");
    EXPECT_TRUE(becomes(kSafeToTerminate, {one}));

    first.stop();
    connect();
    EXPECT_TRUE(becomes(kUnknown, {one}, "cannot be read"));
    undo(outcome);
    EXPECT_EQ(config()["decommissioningNodes"], Json(Json::Array{"retired:8083"}));
    EXPECT_TRUE(becomes(kCancelled, {one}));
}

TEST_F(Draining, SaysWhyNothingMoves) {
    publish(monday, {&second});
    const Plan both = plan(DrainServers{{one, two}});
    EXPECT_THAT(textOf(both), HasSubstr("has no other"));
    carryOut(both);
    EXPECT_TRUE(becomes(kStuck, {one, two}, "has no other"));
    setConfig(R"({"pauseCoordination":true})");
    connect();
    EXPECT_TRUE(becomes(kStuck, {two}, "paused"));
}

TEST_F(Draining, CountsBroadcastSegmentsThatLoseEveryCopy) {
    publish(monday, {&first, &second});
    setRules("shop", R"([{"type":"broadcastForever"}])");
    EXPECT_EQ(plan(DrainServers{{one}}).numEndangered, 0);
    EXPECT_EQ(plan(DrainServers{{one, two}}).numEndangered, 1);
}

}  // namespace

}  // namespace henge
