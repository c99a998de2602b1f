#include <gmock/gmock.h>

#include <random>
#include <set>
#include <thread>

#include "tests/core/node/NodeFixture.h"

namespace henge {

namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

using HistoricalNodeTest = NodeFixture;

TEST_F(HistoricalNodeTest, LoadsIntoDruidsLayoutServesAfterARestartAndDrops) {
    const SegmentDescriptor segment = stored("2024-01-01");
    node->load({segment});
    EXPECT_EQ(settle(), "");
    EXPECT_TRUE(fs::exists(cache / "cities/2024-01-01T00:00:00.000Z_2024-01-02T00:00:00.000Z/v1/0/meta.smoosh"));
    EXPECT_EQ(readFile(cache / "info_dir" / segment.id().str()), segment.jsonText());
    fs::remove_all(deep);
    restart();
    EXPECT_EQ(numRows(), 6);
    node->drop(segment.id());
    EXPECT_EQ(settle(), "");
    EXPECT_EQ(numRows(), 0);
    expectEmptyCache();
}

TEST_F(HistoricalNodeTest, AHigherVersionHidesALowerOne) {
    node->load({stored("2024-01-01", "v2", 4)});
    node->load({stored("2024-01-01", "v1", 9)});
    settle();
    EXPECT_EQ(numRows(), 4);
}

TEST_F(HistoricalNodeTest, AQueryThatHasStartedOutlivesADrop) {
    const SegmentDescriptor segment = stored("2024-01-01");
    node->load({segment});
    settle();
    {
        const ResolvedSegments pinned = node->served().resolve(QueryScope(totalsQuery()), IncompleteVersions::kHidden);
        node->drop(segment.id());
        settle();
        EXPECT_EQ(pinned.slices.at(0).open()->time().numRows(), 6U);
    }
    expectEmptyCache();
}

TEST_F(HistoricalNodeTest, ADropIsUnannouncedAtOnceAndAnswersUntilItsDelayEnds) {
    restartWith({.locations = {{cache, 1 << 30}}, .dropDelay = kHour});
    const SegmentDescriptor segment = stored("2024-01-01");
    node->load({segment});
    node->drop(segment.id());
    EXPECT_EQ(settle(), "");
    EXPECT_THAT(node->served().listAll().changes, testing::IsEmpty());
    EXPECT_EQ(numRows(), 6);

    restartWith({.locations = {{cache, 1 << 30}}, .dropDelay = 20});
    expectEmptyCache();
    node->load({segment});
    node->drop(segment.id());
    settle();
    for (const Stopwatch clock; node->cache().numBytes() > 0 && clock.elapsedMillis() < 20'000;)
        std::this_thread::yield();
    EXPECT_EQ(node->cache().numBytes(), 0);
    EXPECT_EQ(numRows(), 0);
}

TEST_F(HistoricalNodeTest, ALoadWithinTheDelayCancelsTheDropWithoutADownload) {
    restartWith({.locations = {{cache, 1 << 30}}, .dropDelay = kHour});
    const SegmentDescriptor segment = stored("2024-01-01");
    node->load({segment});
    node->drop(segment.id());
    settle();
    fs::remove_all(deep);
    node->load({segment});
    EXPECT_EQ(settle(), "");
    EXPECT_EQ(node->served().listAll().latest->counter, 3);
    restart();
    EXPECT_EQ(numRows(), 6);
}

TEST_F(HistoricalNodeTest, ADropDoesNotWaitForOtherSegmentsLoads) {
    const SegmentDescriptor segment = stored("2024-01-01");
    node->load({segment});
    settle();
    const auto stall = [](const auto& progress) {
        for (;; std::this_thread::sleep_for(std::chrono::milliseconds(1))) progress(0, 1);
    };
    for (const char* subject : {"a", "b", "c"}) node->queue().submit({.subject = subject, .work = stall});
    EXPECT_TRUE(node->queue().waitForAny({node->drop(segment.id())}, 20 * kSecond));
}

TEST_F(HistoricalNodeTest, AListedPieceIsFoundInTheSegmentThatContainsItEvenIfHidden) {
    for (const char* day : {"2024-01-01", "2024-01-02"}) node->load({stored(day, "v1")});
    node->load({stored("2024-01-01", "v2")});
    settle();
    const auto isServed = [&](const char* interval, const char* version, int partition = 0) {
        const Json::Array pieces{SegmentPiece{parseInterval(interval), version, partition}.toJson()};
        const QueryScope scope(
            totalsQuery().set("intervals", Json::Object{{"type", "segments"}, {"segments", pieces}}));
        return node->served().resolve(scope, IncompleteVersions::kHidden).missing.empty();
    };
    EXPECT_TRUE(isServed("2024-01-01T03/2024-01-01T04", "v1"));
    EXPECT_TRUE(isServed("2024-01-02/2024-01-03", "v1"));
    EXPECT_FALSE(isServed("2024-01-02/2024-01-03", "v2"));
    EXPECT_FALSE(isServed("2024-01-01/2024-01-03", "v1"));
    EXPECT_FALSE(isServed("2024-01-01/2024-01-02", "v1", 1));
}

TEST_F(HistoricalNodeTest, BareFilesTakeTheirIdFromThePath) {
    const std::string layout = "trips/2024-01-01T00:00:00.000Z_2024-01-02T00:00:00.000Z/v7/3/index.zip";
    node->loadAllAt(zipped("taxi rides.zip"));
    zipped("tree/" + layout);
    node->loadAllAt(deep / "tree");
    EXPECT_EQ(settle(), "");
    EXPECT_EQ(numRows("taxi rides"), 5000);
    EXPECT_EQ(node->served().newest("trips")->descriptor().id().str(),
              "trips_2024-01-01T00:00:00.000Z_2024-01-02T00:00:00.000Z_v7_3");
}

TEST_F(HistoricalNodeTest, BadFilesFailByNameAndLeaveNothing) {
    const auto failureOf = [&](const Path& path) {
        node->loadAllAt(path);
        return settle();
    };
    const std::string whole = readFile(zipped("whole.zip"));
    writeFile(deep / "cut.zip", whole.substr(0, whole.size() / 2));
    EXPECT_THAT(failureOf(deep / "cut.zip"), HasSubstr("cut.zip is cut off"));
    writeFile(deep / "flipped.zip", std::string(whole).replace(whole.size() / 2, 4, "oops"));
    EXPECT_THAT(failureOf(deep / "flipped.zip"), HasSubstr("flipped.zip is a damaged zip"));
    fs::create_directories(deep / "other");
    EXPECT_THAT(failureOf(deep / "other"), HasSubstr("no Druid segment in or below"));
    writeFile(deep / "other/notes.txt", "hello");
    EXPECT_THAT(failureOf(deep / "other/notes.txt"), HasSubstr("notes.txt is not a Druid segment"));
    zipFolder(deep / "other", deep / "other.zip");
    EXPECT_THAT(failureOf(deep / "other.zip"), HasSubstr("other.zip is not a Druid segment"));
    EXPECT_THAT(failureOf(deep / "absent.zip"), HasSubstr("absent.zip does not exist"));
    expectEmptyCache();
}

TEST_F(HistoricalNodeTest, ADescriptorCannotLeadOutOfTheCacheOrToOtherStorage) {
    Json json = stored("2024-01-01").json();
    node->load({SegmentDescriptor::fromJson(Json(json).set("dataSource", "../escaped"))});
    EXPECT_THAT(settle(), HasSubstr("cannot name a folder"));
    node->load({SegmentDescriptor::fromJson(json.set("loadSpec", Json::Object{{"type", "hdfs"}}))});
    EXPECT_THAT(settle(), HasSubstr("\"hdfs\""));
    expectEmptyCache();
}

TEST_F(HistoricalNodeTest, AFullCacheRefusesAndARetryWorksOnceThereIsRoom) {
    restart(100);
    node->load({SegmentDescriptor::fromJson(stored("2024-01-01").json().set("size", 1))});
    EXPECT_THAT(settle(), HasSubstr("The segment cache is full: 100 B of its 100 B is free"));
    expectEmptyCache();
    node->cache().setMaxBytes(1 << 20);
    node->queue().retryFailures();
    EXPECT_EQ(settle(), "");
    EXPECT_EQ(numRows(), 6);
}

TEST_F(HistoricalNodeTest, ASecondNodeMayOnlyRead) {
    node->load({stored("2024-01-01")});
    settle();
    EXPECT_THAT(errorOf([&] { const HistoricalNode second({.locations = {{cache}}}); }).message,
                HasSubstr("Another Henge"));
    EXPECT_TRUE(HistoricalNode({.locations = {{cache}}, .isReadOnly = true}).served().newest("cities"));
}

TEST_F(HistoricalNodeTest, TheLastOrderForEachSegmentWinsAcrossRestarts) {
    std::vector<SegmentDescriptor> segments;
    for (int day = 1; day <= 6; ++day) segments.push_back(stored(fmt::format("2024-01-0{}", day), "v1", 1 << day));
    std::mt19937 random(1);
    std::set<size_t> wanted;
    for (int round = 0; round < 20; ++round) {
        for (int order = 0; order < 30; ++order) {
            const size_t index = random() % segments.size();
            if (random() % 2) {
                node->load({segments[index]});
                wanted.insert(index);
            } else {
                node->drop(segments[index].id());
                wanted.erase(index);
            }
        }
        ASSERT_EQ(settle(), "");
        if (round % 2) restart();
        Holding expected;
        for (const size_t index : wanted) {
            expected.numSegments += 2 << index;
            expected.numBytes += segments[index].summary().numBytes;
        }
        ASSERT_EQ(numRows(), expected.numSegments);
        ASSERT_EQ(node->cache().numBytes(), expected.numBytes);
    }
}

TEST_F(HistoricalNodeTest, ThePoolClosesTheSegmentThatWasUsedLeastRecently) {
    ReaderPool pool(0, 1);
    CachedSegment first(stored("2024-01-01"), deep / "2024-01-01/v1", pool);
    CachedSegment second(stored("2024-01-02"), deep / "2024-01-02/v1", pool);
    const std::weak_ptr<const SegmentReader> opened = first.open();
    EXPECT_FALSE(opened.expired());
    second.open();
    EXPECT_TRUE(opened.expired());
    EXPECT_EQ(first.open()->time().numRows(), 6U);
}

}  // namespace

}  // namespace henge
