#include "core/operations/membership/LocalMember.h"
#include "tests/core/operations/actions/ActionFixture.h"
#include "tests/core/operations/membership/Assigning.h"
#include "tests/support/Segments.h"

namespace henge {

namespace {

using Stage = MemberStatus::Stage;

class JoiningTest : public ActionFixture {
protected:
    ActionPath& connectWithMember() {
        if (!member) member = std::make_shared<LocalMember>(folder.path(), ClusterAddress{zooKeeper.address()});
        path.emplace(orThrow(readCluster({zooKeeper.address()}, {})), folder.path(), member);
        path->allowChanges(true);
        return *path;
    }

    Plan planJoin(const MemberTerms& wish) { return orThrow(connectWithMember().planMembership({true, wish}, {})); }
    Plan planLeave() { return orThrow(path->planMembership({false}, {})); }
    std::string refusalOfJoin(const MemberTerms& wish) {
        const Result<Plan> plan = connectWithMember().planMembership({true, wish}, {});
        return plan ? "" : plan.error().message;
    }

    /// In the metadata store, with files that the member can load.
    SegmentDescriptor publishFiles(const std::string& table, const std::string& day,
                                   const std::vector<FakeDruid*>& holders = {}) {
        SegmentDescriptor segment = writeTestSegment(citiesOn(day), folder.path() / (table + day), table);
        publish(segment.json(), holders);
        return segment;
    }

    bool clusterSeesOnMember(const SegmentId& id) {
        const auto snapshot = path->connection().snapshot();
        const SegmentRow* row = snapshot->segments.find(id);
        return row && row->isServedBy(terms.server());
    }

    void TearDown() override {
        path.reset();
        member.reset();
    }

    const MemberTerms terms{"127.0.0.1", freePort(), Name("laptop"), 1 << 20};
    std::shared_ptr<LocalMember> member;
};

TEST_F(JoiningTest, ThePlanChoosesTermsAndCountsWhatTheRulesSend) {
    publish(monday, {&first});
    publish(segmentJson("codes", 0), {&first, &second});
    setRules("codes", R"([{"type":"broadcastForever"}])");
    Plan plan = planJoin({});
    const MemberTerms chosen = std::get<MembershipChange>(plan.change).terms;
    EXPECT_EQ(chosen.host, "127.0.0.1");
    EXPECT_THAT(chosen.tier.str(), testing::StartsWith("henge_"));
    EXPECT_EQ(chosen.maxBytes, int64_t{10} << 30);
    EXPECT_THAT(textOf(plan), HasSubstr("listens on " + chosen.server().str()));
    EXPECT_THAT(textOf(plan), HasSubstr("no rule names it"));
    EXPECT_THAT(textOf(plan), HasSubstr("only broadcast segments; that is now 1 segment"));

    publish(tuesday, {&first});
    setRules("shop", R"([{"type":"loadForever","tieredReplicants":{"laptop":1}}])");
    setProperties(R"({"druid.storage.type":"hdfs"})");
    plan = planJoin({.tier = terms.tier, .maxBytes = 2500});
    EXPECT_THAT(textOf(plan), HasSubstr("the rules of shop name it, so it receives 2 segments"));
    EXPECT_THAT(textOf(plan), HasSubstr("more than its cache takes"));
    EXPECT_THAT(textOf(plan), HasSubstr("Deep storage is hdfs"));
    EXPECT_FALSE(member->status().isJoined());
    EXPECT_FALSE(std::filesystem::exists(member->cacheFolder()));
}

TEST_F(JoiningTest, RulesThatLoadOnThisMachineComeWithAWarning) {
    publish(monday, {&first});
    ASSERT_EQ(carryOut(planJoin(terms)).state, State::kDone);
    const auto planFor = [&](const std::string& copies) {
        const Json rules = parseJson(R"([{"type":"loadForever","tieredReplicants":)" + copies + "}]");
        return textOf(orThrow(path->plan(SaveRules{Name("shop"), rules}, {})));
    };
    EXPECT_THAT(planFor(R"({"laptop":1})"), HasSubstr("is this machine, and a rule keeps the only copies there"));
    EXPECT_THAT(planFor(R"({"laptop":1,"hot":1})"), HasSubstr("is this machine. Queries"));
    EXPECT_THAT(planFor(R"({"hot":1})"), testing::Not(HasSubstr("this machine")));
}

TEST_F(JoiningTest, RefusesTermsThatWouldHarmTheCluster) {
    EXPECT_THAT(refusalOfJoin({.tier = Name("hot")}), HasSubstr("Choose a tier that no server has"));
    EXPECT_THAT(refusalOfJoin({.tier = Name("_default_tier")}), HasSubstr("default rules"));
    EXPECT_THAT(refusalOfJoin({.tier = Name("a/b")}), HasSubstr("letters, digits"));
    EXPECT_THAT(refusalOfJoin({.host = "0.0.0.0"}), HasSubstr("one address of this machine"));
    EXPECT_THAT(refusalOfJoin({.host = "a b"}), HasSubstr("not a host name"));
    EXPECT_THAT(refusalOfJoin({.port = HostAndPort::parse(first.name())->port}), HasSubstr("has a Historical at"));
    const FakeDruid stranger;
    EXPECT_THAT(refusalOfJoin({.port = HostAndPort::parse(stranger.name())->port}), HasSubstr("cannot listen"));
    setProperties(R"({"druid.generic.useDefaultValueForNull":"true"})");
    EXPECT_THAT(refusalOfJoin(terms), HasSubstr("useDefaultValueForNull"));
    EXPECT_THAT(connect().planMembership({true, terms}, {}).error().message, HasSubstr("Only the window"));
}

TEST_F(JoiningTest, JoinsOnlyWhenAllowedAndNeverWithTheUsersSegments) {
    const SegmentDescriptor own = publishFiles("shop", "2024-01-01");
    const auto ownNode = orThrow(EmbeddedConnection::open({folder.path()}));
    ownNode->load({own});
    ownNode->waitUntilIdle();

    const Plan plan = planJoin(terms);
    path->allowChanges(false);
    EXPECT_THAT(path->carryOut(plan, {}, {}).error().message, HasSubstr("read-only"));
    EXPECT_FALSE(member->status().isJoined());
    path->allowChanges(true);
    const ActionOutcome outcome = carryOut(plan);
    ASSERT_EQ(outcome.state, State::kDone) << outcome.text;
    EXPECT_EQ(path->connection().snapshot()->findHistorical(terms.server())->tier, terms.tier);
    EXPECT_EQ(member->node()->snapshot()->segments.size(), 0U);
    EXPECT_THAT(errorOf([&] { member->node()->load({own}); }).message, HasSubstr("Leave the cluster"));
    const LoadSegments load{.files = {(folder.path() / "shop2024-01-01").string()}};
    EXPECT_THAT(ActionPath(member->node(), folder.path()).plan(load, {}).error().message,
                HasSubstr("Leave the cluster"));
    EXPECT_FALSE(planJoin(terms).isNeeded);

    EXPECT_EQ(carryOut(orThrow(path->planUndo(outcome.number, {}))).state, State::kDone);
    EXPECT_TRUE(eventually([&] { return !path->connection().snapshot()->findHistorical(terms.server()); }));
    EXPECT_EQ(path->log().entries().at(1).title, "Leave the cluster as " + terms.server().str());
    EXPECT_EQ(ownNode->snapshot()->segments.size(), 1U);
}

TEST_F(JoiningTest, LeavingCountsLastCopiesAndNeedsNeitherPermissionNorTheLog) {
    const std::vector segments{publishFiles("shop", "2024-01-01", {&first}), publishFiles("shop", "2024-01-02"),
                               publishFiles("shop", "2024-01-03"), publishFiles("web", "2024-01-01")};
    ASSERT_EQ(carryOut(planJoin(terms)).state, State::kDone);
    for (const SegmentDescriptor& segment : segments) ASSERT_TRUE(assign(terms.server(), segment));
    ASSERT_TRUE(eventually([&] { return member->node()->snapshot()->segments.size() == 4; }));

    const Plan plan = planLeave();
    EXPECT_EQ(plan.numEndangered, 3);
    EXPECT_THAT(textOf(plan), HasSubstr("shop (2) and web (1)"));
    EXPECT_THAT(path->carryOut(plan, {}, {}).error().message, HasSubstr("endangers 3 segments"));
    EXPECT_EQ(member->status().stage, Stage::kMember);

    path->allowChanges(false);
    std::filesystem::remove_all(folder.path() / "actions");
    writeFile(folder.path() / "actions", "");
    EXPECT_THAT(carryOut(plan).text, HasSubstr("could not be logged"));
    EXPECT_FALSE(member->status().isJoined());
}

TEST_F(JoiningTest, ASecondJoinAnnouncesOnlyWhatIsStillUsed) {
    const SegmentDescriptor kept = publishFiles("shop", "2024-01-01");
    const SegmentDescriptor retired = publishFiles("shop", "2024-01-02");
    carryOut(planJoin(terms));
    ASSERT_TRUE(assign(terms.server(), kept) && assign(terms.server(), retired));
    member->leave();
    publish(retired.json(), {}, false);

    const Plan plan = planJoin(terms);
    EXPECT_THAT(textOf(plan), HasSubstr("holds 1 segment"));
    EXPECT_THAT(textOf(plan), HasSubstr("deletes 1 segment"));
    ASSERT_EQ(carryOut(plan).state, State::kDone);
    EXPECT_TRUE(eventually([&] { return clusterSeesOnMember(kept.id()); }));
    EXPECT_FALSE(clusterSeesOnMember(retired.id()));
}

TEST_F(JoiningTest, LeavesWhileZooKeeperIsAway) {
    carryOut(planJoin(terms));
    zooKeeper.stop();
    ASSERT_TRUE(eventually([&] { return member->status().stage == Stage::kZooKeeperAway; }));
    EXPECT_THAT(carryOut(planLeave()).text, HasSubstr("ZooKeeper was away"));
    EXPECT_FALSE(member->status().isJoined());
}

}  // namespace

}  // namespace henge
