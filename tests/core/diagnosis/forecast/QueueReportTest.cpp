#include <gmock/gmock.h>

#include <numeric>

#include "core/base/JsonParser.h"
#include "core/diagnosis/forecast/QueueReport.h"
#include "tests/core/diagnosis/forecast/Stage.h"

namespace henge {

namespace {

using testing::ElementsAre;
using testing::IsEmpty;
using Basis = ServerQueue::Basis;

const Name kFirst("h1");
const Name kOther("h2");

class QueueReportTest : public testing::Test, protected Stage {
protected:
    QueueReportTest() {
        addServer("h1", "hot");
        addServer("h2", "hot");
        for (int day = 0; day < 6; ++day) addDay(day, {}).numWantedCopies = 1;
        publish();
    }

    SegmentSummary segment(int day) const { return snapshot().segments[day]; }

    /// Two seconds pass first.
    void queue(const std::vector<int>& days, Name server = kFirst) {
        time += 2 * kSecond;
        QueuesListed list;
        for (const int day : days)
            list.entries.push_back({.server = server, .subject = segment(day).id.str(), .segment = segment(day).id});
        apply(list);
    }

    void serve(int day, Name server = kFirst) { apply(InventoryChanged{server, SegmentAction::kLoad, segment(day)}); }

    QueueReport report() {
        QueueReport result;
        judge([&](Inquiry& inquiry) { result = reportQueues(inquiry); });
        return result;
    }

    /// "day 3: 1 Loading x1", with the position and the attempts.
    std::vector<std::string> lines() {
        std::vector<std::string> result;
        for (const PlacedEntry& each : report().entries)
            result.push_back(fmt::format("day {}: {} {} x{}", each.segment->interval.start / kDay, each.position,
                                         each.stateName(), each.numAttempts));
        return result;
    }
};

TEST_F(QueueReportTest, AsksNothingWhileTheQueuesAreEmpty) {
    queue({});
    EXPECT_THAT(report().servers, IsEmpty());
    EXPECT_THAT(asked, IsEmpty());
}

TEST_F(QueueReportTest, TheHeadIsUnderWayOnlyIfTheServerTellsItsThreads) {
    queue({1, 3, 2});
    EXPECT_THAT(lines(), ElementsAre("day 3: 1 Queued x1", "day 2: 2 Queued x1", "day 1: 3 Queued x1"));
    setAnswer({Question::Topic::kLoadCapabilities, kFirst}, parseJson(R"({"numLoadingThreads": 2})"));
    EXPECT_THAT(lines(), ElementsAre("day 3: 1 Loading x1", "day 2: 2 Loading x1", "day 1: 3 Waiting x1"));
}

TEST_F(QueueReportTest, ALoadThatLeavesUnservedStaysInSight) {
    queue({1});
    const Millis firstSeenAt = time;
    queue({});
    EXPECT_THAT(lines(), IsEmpty());
    queue({});
    queue({});
    EXPECT_THAT(lines(), ElementsAre("day 1: 0 Left the queue x1"));
    apply(LoadFailureLearned{kFirst, segment(1).id, "No such file."});
    queue({1});
    EXPECT_THAT(lines(), ElementsAre("day 1: 1 Tried again x2"));
    EXPECT_EQ(report().entries[0].firstSeenAt, firstSeenAt);
    EXPECT_EQ(report().entries[0].failure, "No such file.");
    queue({});
    EXPECT_THAT(lines(), ElementsAre("day 1: 0 Failed x2"));
    time += QueueLedger::kMemory;
    queue({});
    EXPECT_THAT(lines(), IsEmpty());
}

TEST_F(QueueReportTest, ALoadThatIsServedLateOrElsewhereIsNoFailure) {
    queue({1, 2});
    queue({2}, kOther);
    serve(1);
    for (int turn = 0; turn < 3; ++turn) queue({2}, kOther);
    EXPECT_THAT(lines(), ElementsAre("day 2: 1 Queued x1"));
    serve(2, kOther);
    for (int turn = 0; turn < 3; ++turn) queue({});
    EXPECT_THAT(lines(), IsEmpty());
}

TEST_F(QueueReportTest, RemembersOnlySoMany) {
    for (int day = 6; day < 1500; ++day) addDay(day, {});
    publish();
    std::vector<int> days(1500);
    std::iota(days.begin(), days.end(), 0);
    queue(days);
    for (int turn = 0; turn < 3; ++turn) queue({});
    EXPECT_EQ(snapshot().queue->size(), QueueLedger::kMaxRemembered);
}

TEST_F(QueueReportTest, TheRateIsObservedOrDruidsOrUnknown) {
    const auto expectMillis = [&](int64_t millis) {
        setAnswer({Question::Topic::kQueueSizes, kCoordinator},
                  Json::Object{{"h1", Json::Object{{"segmentsToLoadSize", 500}, {"expectedLoadTimeMillis", millis}}}});
    };
    expectMillis(0);
    queue({0, 1, 2, 3, 4});
    EXPECT_EQ(report().servers[0].basis, Basis::kUnknown);
    EXPECT_EQ(report().servers[0].timeLeft, std::nullopt);
    expectMillis(50 * kSecond);
    EXPECT_EQ(report().servers[0].basis, Basis::kDruid);
    EXPECT_EQ(report().servers[0].timeLeft, 50 * kSecond);

    queue({0, 1, 2, 3});
    serve(4);
    queue({0, 1, 2});
    serve(3);
    const ServerQueue observed = report().servers[0];
    EXPECT_EQ(std::tie(observed.basis, observed.bytesPerSecond, observed.timeLeft),
              std::tuple(Basis::kObserved, 50.0, 6 * kSecond));

    time += 3 * kMinute;
    EXPECT_EQ(report().servers[0].timeLeft, std::nullopt);
    EXPECT_EQ(report().servers[0].remark(), "No load has finished in 3 min");
}

}  // namespace

}  // namespace henge
