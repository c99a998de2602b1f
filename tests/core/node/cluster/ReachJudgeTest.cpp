#include <gtest/gtest.h>
#include "core/node/cluster/ReachJudge.h"

namespace henge {

namespace {

using Kind = SyncReport::Kind;

class ReachJudgeTest : public testing::Test {
protected:
    /// Looks every 2 s, and gives the first verdict with the second at which it fell.
    std::string watch(Millis length, const SyncReport& report, Poller poller, bool presumesHttp = true) {
        for (const Millis end = time + length; time < end; time += 2 * kSecond) {
            if (const auto verdict = judge.judge({time, report, poller, presumesHttp})) {
                return std::to_string(time / kSecond) + ": " + *verdict;
            }
        }
        return "";
    }

    static SyncReport synced(int64_t numFailures) { return {Kind::kHttpInventory, numFailures, true}; }

    ReachJudge judge{kMinute, 45 * kSecond};
    Millis time = 0;
};

TEST_F(ReachJudgeTest, FailuresWithNoSuccessCountWhoeverPolls) {
    EXPECT_EQ(watch(kHour, {Kind::kHttpInventory, 4}, Poller::kLeader), "10: reports 4 failed syncs");
}

TEST_F(ReachJudgeTest, APassingFaultAndTheCountThatItLeavesDoNot) {
    EXPECT_EQ(watch(kMinute, synced(0), Poller::kLeader), "");
    EXPECT_EQ(watch(8 * kSecond, synced(3), Poller::kNobody), "");
    EXPECT_EQ(watch(kHour, synced(2), Poller::kLeader), "");
    EXPECT_NE(watch(12 * kSecond, synced(3), Poller::kBystander), "");
}

TEST_F(ReachJudgeTest, ACountThatClimbsShowsThroughPollsFromTheSameHost) {
    EXPECT_EQ(watch(10 * kSecond, synced(0), Poller::kLeader), "");
    EXPECT_EQ(watch(kHour, synced(4), Poller::kLeader), "20: reports 4 failed syncs");
}

TEST_F(ReachJudgeTest, AMinuteOfSilenceCountsFromTheLastPoll) {
    EXPECT_EQ(watch(32 * kSecond, synced(0), Poller::kLeader), "");
    EXPECT_EQ(watch(kHour, synced(0), Poller::kNobody), "90: has sent no long poll for 60 s");
}

TEST_F(ReachJudgeTest, AStrangersPollIsTheLeadersUnlessThatSaysOtherwise) {
    EXPECT_EQ(watch(kHour, synced(0), Poller::kStranger), "");
    EXPECT_EQ(watch(kHour, {Kind::kWithheld}, Poller::kStranger), "");
    EXPECT_NE(watch(kMinute + 2 * kSecond, {Kind::kHttpInventory}, Poller::kStranger), "");
}

TEST_F(ReachJudgeTest, TheMinuteBeginsAfterTheStartDelay) {
    EXPECT_EQ(watch(302 * kSecond, {Kind::kNotAtWork, 9}, Poller::kNobody), "");
    EXPECT_EQ(watch(kHour, {Kind::kHttpInventory}, Poller::kNobody), "360: has sent no long poll for 60 s");
}

TEST_F(ReachJudgeTest, OneThatNeverAnswersIsJudgedByWhatIsPresumed) {
    EXPECT_EQ(watch(kHour, {Kind::kNoAnswer}, Poller::kNobody, false), "");
    EXPECT_NE(watch(2 * kMinute, {Kind::kNoAnswer}, Poller::kBystander), "");
}

TEST_F(ReachJudgeTest, OneThatStopsAnsweringHasTimeToLoseItsSession) {
    EXPECT_EQ(watch(12 * kSecond, synced(0), Poller::kLeader), "");
    EXPECT_EQ(watch(kHour, {Kind::kNoAnswer}, Poller::kNobody, false), "100: has sent no long poll for 90 s");
}

TEST_F(ReachJudgeTest, ZooKeeperInventoryIsRemembered) {
    EXPECT_EQ(watch(kMinute, {Kind::kZooKeeperInventory}, Poller::kNobody), "");
    EXPECT_EQ(watch(kHour, {Kind::kNoAnswer}, Poller::kNobody), "");
}

}  // namespace

}  // namespace henge
