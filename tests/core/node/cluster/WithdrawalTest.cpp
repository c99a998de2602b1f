#include <thread>
#include "tests/core/node/cluster/MemberFixture.h"

namespace henge {

namespace {

using testing::HasSubstr;

class WithdrawalTest : public MemberFixture {
protected:
    WithdrawalTest() {
        settings.pollPatience = 600;
        settings.rejoinDelay = 0;
        setRun(R"("2024-01-01T00:00:00.000Z")");
    }

    void report(int status, std::string body) {
        coordinator.setReply("/druid-internal/v1/httpServerInventoryView", {.status = status, .body = std::move(body)});
    }

    void reportSyncs(int numFailures, int millisSinceSuccess) {
        report(200, fmt::format(R"({{"{}":{{"consecutiveFailedAttemptCount":{},"millisSinceLastSuccess":{}}}}})", kName,
                                numFailures, millisSinceSuccess));
    }

    void setRun(const std::string& start) {
        coordinator.setReply(
            "/druid/coordinator/v1/duties",
            {.body = R"({"dutyGroups":[{"name":"HistoricalManagementDuties","lastRunStart":)" + start + "}]}"});
    }

    bool stays() {
        EXPECT_TRUE(reaches(Stage::kMember));
        std::this_thread::sleep_for(std::chrono::milliseconds(2 * settings.pollPatience));
        return membership->state().stage == Stage::kMember;
    }

    FakeDruid coordinator;
};

TEST_F(WithdrawalTest, NeedsALeaderAtWorkWithHttpInventory) {
    load(0, 2);
    join();
    EXPECT_TRUE(stays()) << "with no Coordinator";
    report(403, "HttpServerInventoryView is NULL.");
    coordinator.standForLeader(zooKeeper, 1);
    EXPECT_TRUE(stays()) << "with ZooKeeper inventory";
    setRun("null");
    reportSyncs(4, 0);
    EXPECT_TRUE(stays()) << "in the start delay";

    setRun(R"("2024-01-01T00:00:00.000Z")");
    ASSERT_TRUE(reaches(Stage::kWithdrawn));
    EXPECT_THAT(membership->state().reason,
                HasSubstr(coordinator.name() + " cannot reach this node at " + kName + ": it reports 4 failed syncs."));
    EXPECT_FALSE(exists(kDiscovery));
    EXPECT_FALSE(exists(kAnnouncement));
    EXPECT_TRUE(announcedIds().empty());
}

TEST_F(WithdrawalTest, DoesNotTakeABrokerForASecuredCoordinatorAndTriesAgain) {
    settings.rejoinDelay = 300;
    settings.user = "druid";
    settings.password = "p@ss:/word";
    report(403, R"({"Access-Check-Result":"Unauthorized"})");
    coordinator.standForLeader(zooKeeper, 1);
    zooKeeper.put("/druid/internal-discovery/BROKER/127.0.0.2:8082", "{}");
    node.polls().begin("127.0.0.2");
    join();
    ASSERT_TRUE(reaches(Stage::kWithdrawn));
    EXPECT_THAT(membership->state().reason, HasSubstr("has sent no long poll"));
    EXPECT_THAT(membership->state().reason, HasSubstr("It wants credentials (HTTP 403)."));
    EXPECT_EQ(coordinator.requests().back().headers.at("authorization"), "Basic ZHJ1aWQ6cEBzczovd29yZA==");

    node.polls().begin("127.0.0.1");
    EXPECT_TRUE(stays());
}

TEST_F(WithdrawalTest, LoadsTheBroadcastSegmentsThatTheLeaderLists) {
    coordinator.setReply("/druid/coordinator/v1/metadata/bootstrapSegments",
                         {.body = Json(Json::Array{tombstone(3)}).dump()});
    reportSyncs(0, 50);
    node.polls().begin("127.0.0.1");
    FakeDruid follower;
    follower.standForLeader(zooKeeper, 2);
    coordinator.standForLeader(zooKeeper, 1);
    join();
    EXPECT_TRUE(eventually([&] { return announcedIds().contains(idOf(tombstone(3))); }));
    EXPECT_TRUE(follower.requests().empty());
}

}  // namespace

}  // namespace henge
