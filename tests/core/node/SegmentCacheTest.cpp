#include <sys/wait.h>
#include <unistd.h>
#include <csignal>
#include <random>
#include <thread>
#include "tests/core/node/NodeFixture.h"

namespace henge {

namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::HasSubstr;

class SegmentCacheTest : public NodeFixture {
protected:
    /// The location that each of four equal segments goes to, where the first starts out with one and has the most
    /// room.
    std::vector<size_t> placementBy(LocationStrategy strategy) {
        const TemporaryFolder root;
        restartWith({.locations = {{root.path() / "a", 1 << 30}}});
        place("2023-01-01");
        restartWith(
            {.locations = {{root.path() / "a", 1 << 30}, {root.path() / "b", 1 << 20}}, .locationStrategy = strategy});
        return {place("2024-01-01"), place("2024-01-02"), place("2024-01-03"), place("2024-01-04")};
    }

    size_t place(const std::string& day) {
        const auto segment = SegmentDescriptor::fromJson(stored(day).json().set("size", 100'000));
        node->load({segment});
        EXPECT_EQ(settle(), "");
        return node->served().find(segment.id())->location();
    }

    /// As Druid leaves it.
    SegmentDescriptor plant(const std::string& day, bool isFlat, bool isListed = true) {
        SegmentDescriptor segment = stored(day);
        const Path target = cache / (isFlat ? Path(segment.id().str()) : storageFolderOf(segment.id()));
        fs::create_directories(target.parent_path());
        fs::copy(deep / day / "v1", target);
        if (isListed) writeFile(cache / "info_dir" / segment.id().str(), segment.jsonText());
        return segment;
    }
};

TEST_F(SegmentCacheTest, EachStrategyChoosesAsDruidsDoes) {
    EXPECT_THAT(placementBy(LocationStrategy::kLeastBytesUsed), ElementsAre(1, 0, 1, 0));
    EXPECT_THAT(placementBy(LocationStrategy::kRoundRobin), ElementsAre(0, 1, 0, 1));
    EXPECT_THAT(placementBy(LocationStrategy::kMostAvailableSize), ElementsAre(0, 0, 0, 0));
    CacheSpace space({{"a"}, {"b"}}, LocationStrategy::kRandom);
    std::set<size_t> firstChoices;
    for (int i = 0; i < 100; ++i) firstChoices.insert(space.candidates().at(0));
    EXPECT_THAT(firstChoices, ElementsAre(0, 1));
}

TEST_F(SegmentCacheTest, ALoadPassesOverLocationsWithoutRoomAndNamesThemAllIfNoneHasAny) {
    const NodeSettings settings{
        .locations = {{cache / "small", 10}, {cache / "kept", 1 << 30, 100}, {cache / "last", 150'000}},
        .infoFolder = cache / "info"};
    restartWith(settings);
    EXPECT_EQ(place("2024-01-01"), 2U);
    restartWith(settings);
    EXPECT_EQ(numRows(), 6);
    node->load({SegmentDescriptor::fromJson(stored("2024-01-02").json().set("size", 100'000))});
    EXPECT_THAT(settle(), testing::AllOf(HasSubstr("small is full"), HasSubstr("freeSpacePercent keeps 100%"),
                                         HasSubstr("last is full")));
    EXPECT_EQ(node->cache().numBytes(), 100'000);
}

TEST_F(SegmentCacheTest, OpensBothOfDruidsLayoutsAndDropsFromThem) {
    const SegmentDescriptor nested = plant("2024-01-01", false);
    const SegmentDescriptor flat = plant("2024-01-02", true);
    restart();
    EXPECT_EQ(numRows(), 12);
    node->drop(nested.id());
    node->drop(flat.id());
    EXPECT_EQ(settle(), "");
    expectEmptyCache();
}

TEST_F(SegmentCacheTest, AStartLeavesOutWhatIsNotWholeAndALoadReplacesIt) {
    const SegmentDescriptor unfinished = plant("2024-01-01", true);
    writeFile(cache / unfinished.id().str() / "downloadStartMarker", "");
    const SegmentDescriptor cut = plant("2024-01-02", false);
    fs::resize_file(cache / storageFolderOf(cut.id()) / "00000.smoosh", 10);
    fs::remove_all(cache / plant("2024-01-03", true).id().str());
    restartWith({.locations = {{cache, 1 << 30}}, .trustsCache = false});
    EXPECT_THAT(node->served().listAll().changes, testing::IsEmpty());
    for (const auto& segment : {unfinished, cut}) node->load({segment});
    EXPECT_EQ(settle(), "");
    EXPECT_EQ(numRows(), 12);
    for (const auto& segment : {unfinished, cut}) node->drop(segment.id());
    settle();
    expectEmptyCache();
}

TEST_F(SegmentCacheTest, FilesThatAreThereAlreadyAreNotFetchedAgain) {
    const SegmentDescriptor segment = plant("2024-01-01", false, false);
    fs::remove_all(deep);
    node->load({segment});
    EXPECT_EQ(settle(), "");
    restart();
    EXPECT_EQ(numRows(), 6);
}

TEST_F(SegmentCacheTest, TheIndexNeverOutweighsWhatIsOnDisk) {
    std::vector<SegmentDescriptor> segments;
    for (int day = 1; day <= 4; ++day) node->load({segments.emplace_back(stored(fmt::format("2024-01-0{}", day)))});
    settle();
    node.reset();
    const std::string index = readFile(cache / ".index");
    fs::remove(cache / "info_dir" / segments[0].id().str());
    fs::remove_all(cache / storageFolderOf(segments[1].id()));
    fs::rename(cache / storageFolderOf(segments[2].id()), cache / segments[2].id().str());
    plant("2024-01-05", false);
    std::mt19937 random(3);
    for (int round = 0; round < 50; ++round) {
        writeFile(cache / ".index", std::string(index).erase(random() % index.size(), round));
        restart();
        ASSERT_EQ(numRows(), 18);
        node.reset();
    }
}

TEST_F(SegmentCacheTest, EveryLocationIsLocked) {
    const NodeSettings second{.locations = {{folder.path() / "other"}, {cache}}};
    EXPECT_THAT(errorOf([&] { const HistoricalNode refused(second); }).message, HasSubstr("Another Henge"));
}

TEST_F(SegmentCacheTest, AKillAtAnyMomentLeavesEachSegmentWholeOrAbsent) {
    std::vector<SegmentDescriptor> segments;
    for (int day = 1; day <= 6; ++day) segments.push_back(stored(fmt::format("2024-01-0{}", day), "v1", 2000));
    std::mt19937 random(7);
    for (int round = 0; round < 40; ++round) {
        node.reset();
        const auto lifetime = std::chrono::microseconds(random() % 15'000);
        const pid_t child = fork();
        if (child == 0) {
            for (restart();; settle()) {
                for (const auto& segment : segments) random() % 2 ? node->load({segment}) : node->drop(segment.id());
            }
        }
        std::this_thread::sleep_for(lifetime);
        kill(child, SIGKILL);
        waitpid(child, nullptr, 0);

        restart();
        const auto numServed = std::ssize(node->served().listAll().changes);
        ASSERT_EQ(numRows(), numServed * 2000);
        ASSERT_EQ(std::distance(fs::directory_iterator(cache / "info_dir"), {}), numServed);
        const auto isData = [](const fs::directory_entry& entry) { return entry.path().filename() == "00000.smoosh"; };
        ASSERT_EQ(std::count_if(fs::recursive_directory_iterator(cache), {}, isData), numServed);
    }
}

}  // namespace

}  // namespace henge
