#include "tests/core/node/cluster/MemberFixture.h"
#include "tests/support/Segments.h"

namespace henge {

namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::SizeIs;

class MembershipTest : public MemberFixture {
protected:
    /// Returns once the node has removed the order.
    void order(const std::string& payload) {
        zooKeeper.put(kQueue + "/order", payload);
        ASSERT_TRUE(eventually([&] { return !exists(kQueue + "/order"); }));
    }
};

TEST_F(MembershipTest, AnnouncesItsCacheFollowsChangesAndLeaves) {
    load(0, 120);
    settings.tier = "hot";
    settings.maxBytes = 5000;
    settings.priority = 7;
    join();
    ASSERT_TRUE(reaches(Stage::kMember));
    EXPECT_THAT(announcedIds(), SizeIs(120));
    EXPECT_THAT(look(Kind::kChildren, kSegments).children, SizeIs(3));
    EXPECT_EQ(read(kDiscovery)["services"].dump(),
              R"({"dataNodeService":{"type":"dataNodeService","tier":"hot","maxSize":5000,"serverType":"historical",)"
              R"("priority":7}})");
    EXPECT_EQ(read(kDiscovery)["druidNode"].integer("plaintextPort"), 8083);
    EXPECT_EQ(read(kAnnouncement).dump(), R"({"name":"127.0.0.1:8083","host":"127.0.0.1:8083","hostAndTlsPort":null,)"
                                          R"("maxSize":5000,"type":"historical","tier":"hot","priority":7})");

    for (int day = 0; day < 60; ++day) node.drop(SegmentSummary::fromJson(tombstone(day)).id);
    node.queue().waitUntilIdle();
    EXPECT_TRUE(getsInStep());
    EXPECT_THAT(look(Kind::kChildren, kSegments).children, SizeIs(2));

    membership.reset();
    EXPECT_FALSE(exists(kDiscovery));
    EXPECT_FALSE(exists(kAnnouncement));
    EXPECT_THAT(announcedIds(), IsEmpty());
}

TEST_F(MembershipTest, RemovesEachOrderOnlyOnceItsOutcomeIsAnnounced) {
    join();
    ASSERT_TRUE(reaches(Stage::kMember));
    Json segment = writeTestSegment(citiesOn("2024-01-01"), folder.path() / "deep").json();
    order(segment.set("action", "load").dump());
    EXPECT_THAT(announcedIds(), ElementsAre(idOf(segment)));

    for (const char* payload : {R"({"action":"noop"})", R"({"action":"load"})", R"({"action":"burn"})", "{", ""})
        order(payload);
    order(segmentJson("shop", 1).set("action", "load").set("loadSpec", Json::Object{{"type", "hdfs"}}).dump());
    EXPECT_THAT(node.queue().entries().at(0).failure, HasSubstr("hdfs"));
    EXPECT_THAT(announcedIds(), ElementsAre(idOf(segment)));

    order(segment.set("action", "drop").dump());
    EXPECT_THAT(announcedIds(), IsEmpty());
}

TEST_F(MembershipTest, WorksOffALongQueueThatWasThereBeforeIt) {
    std::vector<ZooKeeperCall> orders;
    orders.reserve(1200);
    for (int day = 0; day < 1200; ++day) {
        orders.push_back(
            {Kind::kCreateEphemeral, kQueue + "/" + idOf(tombstone(day)), tombstone(day).set("action", "load").dump()});
    }
    ASSERT_FALSE(exists(kQueue));
    onlooker->ensurePath(kQueue);
    onlooker->run(std::move(orders));
    join();
    ASSERT_TRUE(eventually([&] { return look(Kind::kChildren, kQueue).children.empty(); }));
    EXPECT_THAT(announcedIds(), SizeIs(1200));
}

TEST_F(MembershipTest, ReplacesWhatAKilledRunLeftAndWhatIsDeleted) {
    load(0, 3);
    for (const std::string& path : {kDiscovery, kAnnouncement}) zooKeeper.put(path, "{}");
    zooKeeper.put(kSegments + "/old", Json(Json::Array{tombstone(0), tombstone(9)}).dump());
    join();
    ASSERT_TRUE(reaches(Stage::kMember));
    EXPECT_THAT(announcedIds(), SizeIs(3));
    EXPECT_TRUE(read(kDiscovery).has("druidNode"));
    const int64_t session = look(Kind::kExistence, kAnnouncement).owner;

    const std::string batch = kSegments + "/" + look(Kind::kChildren, kSegments).children.at(0);
    for (int round = 0; round < 2; ++round) {
        onlooker->run({{Kind::kRemove, batch},
                       {Kind::kRemove, kSegments},
                       {Kind::kRemove, kQueue},
                       {Kind::kRemove, kDiscovery},
                       {Kind::kRemove, kAnnouncement}});
        EXPECT_TRUE(getsInStep());
        EXPECT_TRUE(eventually([&] { return exists(kQueue); }));
    }
    EXPECT_EQ(look(Kind::kExistence, kAnnouncement).owner, session);
}

TEST_F(MembershipTest, WaitsForZooKeeperAndKeepsItsSessionThroughARestart) {
    zooKeeper.stop();
    join();
    EXPECT_TRUE(eventually([&] { return membership->state().reason.ends_with("has nothing listening."); }));
    EXPECT_EQ(membership->state().stage, Stage::kJoining);
    load(0, 5);
    zooKeeper.start();
    ASSERT_TRUE(getsInStep());
    const int64_t creation = look(Kind::kExistence, kDiscovery).creation;

    onlooker.reset();
    zooKeeper.stop();
    ASSERT_TRUE(reaches(Stage::kZooKeeperAway));
    // More than the node remembers one by one.
    node.drop(SegmentSummary::fromJson(tombstone(2)).id);
    load(5, 1100);
    zooKeeper.start();
    EXPECT_TRUE(getsInStep());
    EXPECT_TRUE(reaches(Stage::kMember));
    EXPECT_EQ(look(Kind::kExistence, kDiscovery).creation, creation);
}

TEST_F(MembershipTest, OpensANewSessionOnceZooKeeperHasLostItsData) {
    load(0, 5);
    settings.zooKeeper.sessionTimeout = 4 * kSecond;
    join();
    ASSERT_TRUE(reaches(Stage::kMember));
    zooKeeper.stop();
    zooKeeper.forgetEverything();
    zooKeeper.start();
    EXPECT_TRUE(getsInStep());
}

TEST_F(MembershipTest, LeavesPromptlyThoughZooKeeperHangs) {
    join();
    ASSERT_TRUE(reaches(Stage::kMember));
    zooKeeper.setFrozen(true);
    load(0, 1);
    const Stopwatch stopwatch;
    membership.reset();
    EXPECT_LT(stopwatch.elapsedMillis(), 5000);
}

TEST_F(MembershipTest, YieldsItsNameToALaterProcessUntilThatLeaves) {
    load(0, 5);
    join();
    ASSERT_TRUE(reaches(Stage::kMember));
    MembershipSettings others = settings;
    others.tier = "later";
    std::optional<Membership> rival(std::in_place, node, others);
    ASSERT_TRUE(reaches(Stage::kJoining));
    EXPECT_THAT(membership->state().reason, HasSubstr("Another process announces itself as " + kName));
    EXPECT_TRUE(getsInStep());
    EXPECT_EQ(read(kAnnouncement).text("tier"), "later");

    rival.reset();
    ASSERT_TRUE(reaches(Stage::kMember));
    EXPECT_EQ(read(kAnnouncement).text("tier"), "_default_tier");
}

TEST_F(MembershipTest, HeedsChrootCredentialsAndAnnouncerSettings) {
    load(0, 30);
    settings.zooKeeper.ensemble.chroot = "/tenant/a";
    MembershipSettings stranger = settings;
    settings.zooKeeper.credentials = "druid:secret";
    settings.zooKeeper.isPrivate = true;
    settings.compresses = false;
    settings.announcer = {.maxBytesPerNode = 1024, .skipsLoadSpec = true};
    join();
    ASSERT_TRUE(getsInStep());
    for (const std::string& child : look(Kind::kChildren, kSegments).children) {
        const std::string payload = look(Kind::kData, fmt::format("{}/{}", kSegments, child)).data;
        EXPECT_LE(payload.size(), 1024);
        EXPECT_FALSE(parseJson(payload).asArray().at(0).has("loadSpec"));
    }
    onlooker->run(Kind::kCreateEphemeral, kQueue + "/order", R"({"action":"noop"})");
    EXPECT_TRUE(eventually([&] { return !exists(kQueue + "/order"); }));

    stranger.address.port = 8084;
    membership.emplace(node, stranger);
    EXPECT_TRUE(eventually([&] { return membership->state().reason.ends_with("without credentials."); }));
    stranger.zooKeeper.authScheme = "unheard-of";
    stranger.zooKeeper.credentials = "druid:secret";
    membership.emplace(node, stranger);
    EXPECT_TRUE(eventually([&] { return membership->state().reason.starts_with("ZooKeeper rejects"); }));
    EXPECT_EQ(membership->state().stage, Stage::kJoining);
}

}  // namespace

}  // namespace henge
