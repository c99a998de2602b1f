#include <thread>
#include "core/diagnosis/Report.h"
#include "core/operations/ClusterConnection.h"
#include "core/operations/Investigation.h"
#include "core/operations/history/JournalSearch.h"
#include "core/operations/history/Recorder.h"
#include "core/operations/history/Replay.h"
#include "tests/app/Hengectl.h"
#include "tests/support/ObedientCluster.h"

namespace henge {

namespace {

using testing::HasSubstr;

class ReplayTest : public Hengectl {
protected:
    ReplayTest() { cluster.publish(segment, {&cluster.first}); }

    ObedientCluster cluster;
    Json segment = segmentJson("shop", 1);
    Path file = folder.path() / "test.henge";
};

TEST_F(ReplayTest, AMomentGivesTheAnswersThatWereGivenLive) {
    const std::shared_ptr<Connection> live = orThrow(readCluster({cluster.zooKeeper.address()}, {}));
    Recorder recorder(live, {.file = file});
    const auto answersOf = [&](Connection& connection) {
        return reportOf(orThrow(explainSegment(connection, idOf(segment), Probe::kNone, {}))) +
               reportOf(orThrow(consultDoctor(connection, {}, 0, {})));
    };
    const auto mark = [&] {
        const Millis moment = now();
        orThrow(recorder.flush());
        std::this_thread::sleep_for(std::chrono::milliseconds(5));
        return moment;
    };
    const std::string before = answersOf(*live);
    mark();
    const Millis early = mark();
    cluster.setRules("shop", R"([{"type": "loadForever", "tieredReplicants": {"nowhere": 1}}])");
    const std::string after = answersOf(*live);
    mark();
    ASSERT_NE(before, after);

    const auto past = orThrow(openReplay(file, early));
    EXPECT_EQ(past->clock(), early);
    EXPECT_EQ(answersOf(*past), before);
    EXPECT_EQ(answersOf(*orThrow(openReplay(file, {}))), after);
    EXPECT_THAT(reportOf(orThrow(explainSegment(*past, idOf(segmentJson("web", 1)), Probe::kNone, {}))),
                HasSubstr("was not recorded"));
    EXPECT_EQ(explainSegment(*past, idOf(segment), Probe::kRepeatOrder, {}).error().code, ErrorCode::kNotAllowed);
    EXPECT_EQ(past->runQuery("{}", {Name(cluster.broker.name())}, {}).error().code, ErrorCode::kNotAllowed);

    JournalSearch search{{.words = " RULES  nowhere "}};
    orThrow(search.update(file, {}));
    ASSERT_EQ(search.numMatches, 1);
    EXPECT_EQ(search.listed.front().subject, "shop");
}

TEST_F(ReplayTest, CommandsReadWhatRecordWrote) {
    const std::string zooKeeper = " --zk " + cluster.zooKeeper.address();
    ASSERT_EQ(run("record test.henge --for 1s" + zooKeeper).code, 0);
    EXPECT_TRUE(cluster.writes().empty());
    for (const std::string command : {"segments --json", "servers --json"})
        EXPECT_EQ(run(command + " --recording test.henge --at +0.5s").json(), run(command + zooKeeper).json());

    expectRefusal("record test.henge" + zooKeeper, "exists already");
    expectRefusal("record other.henge --for soon" + zooKeeper, "is not a length of time");
    expectRefusal("record other.henge", "Name the cluster");
    expectRefusal("status --recording test.henge --at 2020-01-01", "Nothing was recorded at 2020-01-01");
    expectRefusal("status --recording test.henge" + zooKeeper, "not both");
    expectRefusal("drop --yes --recording test.henge " + idOf(segment), "cannot be changed");
    expectRefusal("query - --recording test.henge", "or queried", "{}");
}

}  // namespace

}  // namespace henge
