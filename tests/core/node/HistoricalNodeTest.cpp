#include <gmock/gmock.h>

#include <random>
#include <set>

#include "core/base/JsonParser.h"
#include "core/node/HistoricalNode.h"
#include "core/node/storage/LocalStorage.h"
#include "tests/support/Segments.h"

namespace henge {

namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

class HistoricalNodeTest : public testing::Test {
protected:
    HistoricalNodeTest() { restart(); }

    void restart(int64_t maxBytes = 1 << 30) {
        node.reset();
        node.emplace(NodeSettings{.locations = {{cache, maxBytes}}});
    }

    SegmentDescriptor stored(const std::string& day, std::string_view version = "v1", int numRows = 6) {
        return writeTestSegment(citiesOn(day, numRows), deep / day / version, "cities", version);
    }

    Path zipped(const std::string& name) {
        writeTestSegment(citiesOn("2024-01-01", 5000), deep / "files");
        fs::create_directories((deep / name).parent_path());
        zipFolder(deep / "files", deep / name);
        return deep / name;
    }

    /// The reason, if the last order failed.
    std::string settle() {
        node->queue().waitUntilIdle();
        const std::vector<QueueEntry> entries = node->queue().entries();
        return entries.empty() ? "" : entries.back().failure;
    }

    int64_t numRows(std::string_view table = "cities") {
        const Json answer =
            parseJson(node->queries().query(totalsQuery(table), QueryDialect::kHistorical, [] { return false; })->json);
        return answer.asArray().empty() ? 0 : answer.asArray()[0]["result"].integer("rows");
    }

    void expectEmptyCache() {
        std::set<std::string> names;
        for (const auto& entry : fs::recursive_directory_iterator(cache)) names.insert(entry.path().filename());
        EXPECT_THAT(names, testing::ElementsAre(".lock", ".staging", "info_dir"));
        EXPECT_EQ(node->cache().numBytes(), 0);
    }

    TemporaryFolder folder;
    Path cache = folder.path() / "cache";
    Path deep = folder.path() / "deep störage";
    std::optional<HistoricalNode> node;
};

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

TEST(NodeSettings, ReadsDruidsPropertiesAndListensOnLoopbackUnlessTold) {
    Properties properties;
    EXPECT_THAT(errorOf([&] { NodeSettings::fromProperties(properties); }).message,
                HasSubstr("druid.segmentCache.locations"));
    properties.parse(R"(druid.segmentCache.locations=[{"path":"var/cache","maxSize":"2g"}])");
    const NodeSettings settings = NodeSettings::fromProperties(properties);
    EXPECT_EQ(settings.locations.at(0).folder, "var/cache");
    EXPECT_EQ(settings.locations.at(0).maxBytes, 2'000'000'000);
    EXPECT_EQ(settings.bindHost, "127.0.0.1");
}

}  // namespace

}  // namespace henge
