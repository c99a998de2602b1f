#include <fmt/core.h>
#include <gmock/gmock.h>
#include <random>
#include "core/base/Text.h"
#include "core/diagnosis/search/Coverage.h"
#include "core/diagnosis/search/SegmentCsv.h"
#include "core/model/SegmentTableEditor.h"

namespace henge {

namespace {

SegmentRow rowOf(const std::string& dataSource, int day, const std::vector<std::string>& servers = {"a:1"},
                 const char* version = "v1", int partition = 0) {
    SegmentRow row{
        {{Name(dataSource), {day * kDay, (day + 1) * kDay}, Name(version), partition}, 100}, Usage::kUsed, 1};
    for (const std::string& server : servers) row.servers.emplace_back(server);
    return row;
}

SegmentRow randomRow(std::mt19937& random) {
    const auto pick = [&](const std::vector<const char*>& words) { return words[random() % words.size()]; };
    SegmentRow row = rowOf(pick({"Orders", "orders_2", "web_1970"}), static_cast<int>(random() % 200), {},
                           pick({"v1", "V_10"}), static_cast<int>(random() % 13));
    if (random() % 3 > 0) row.servers.emplace_back(pick({"Hot-1:8083", "cold_12:8083"}));
    row.numBytes = static_cast<int64_t>(uint64_t{random()} << (random() % 31));
    return row;
}

std::shared_ptr<ClusterSnapshot> snapshotOf(const std::vector<SegmentRow>& rows) {
    SegmentTableEditor editor;
    for (const SegmentRow& row : rows) editor.put(row);
    auto snapshot = std::make_shared<ClusterSnapshot>();
    snapshot->serverList.state = Freshness::State::kLive;
    snapshot->segments = editor.publish();
    return snapshot;
}

TEST(SegmentSearch, FiltersAndSortsAsASearchOfTheSpelledOutRowsWould) {
    std::mt19937 random(1);
    std::vector<SegmentRow> rows(1500);
    for (SegmentRow& row : rows) row = randomRow(random);
    const auto snapshot = snapshotOf(rows);
    const SegmentSearch search(snapshot);
    std::vector<std::string> texts;
    for (size_t i = 0; i < snapshot->segments.size(); ++i) {
        const SegmentRow& row = snapshot->segments[i];
        texts.push_back(fmt::format("{} {} {}", row.servers.empty() ? "" : row.servers[0].str(),
                                    stateName(search.stateOf(row)), row.id.str()));
    }
    for (int round = 0; round < 200; ++round) {
        const std::string& source = texts[random() % texts.size()];
        const std::string filter =
            source.substr(random() % source.size(), random() % 30) + " " + source.substr(source.size() - random() % 8);
        const std::string lower = asciiLower(filter);
        std::vector<int> expected;
        for (int i = 0; i < std::ssize(texts); ++i) {
            const std::string text = asciiLower(texts[i]);
            if (std::ranges::all_of(split(lower, ' '), [&](auto word) { return text.find(word) != std::string::npos; }))
                expected.push_back(i);
        }
        ASSERT_EQ(search.find(filter, {}, false, {}), expected) << filter;
        std::ranges::stable_sort(expected, std::greater(), [&](int i) { return snapshot->segments[i].numBytes; });
        ASSERT_EQ(search.find(filter, SegmentField::kSize, true, {}), expected) << filter;
    }
}

TEST(SegmentSearch, MatchesRowsAcrossEdits) {
    std::mt19937 random(2);
    SegmentTableEditor editor;
    for (int i = 0; i < 4000; ++i) editor.put(randomRow(random));
    for (int round = 0; round < 30; ++round) {
        const SegmentTable earlier = editor.publish();
        for (int edit = 0; edit < round; ++edit)
            random() % 2 ? editor.put(randomRow(random)) : editor.erase(earlier[random() % earlier.size()].id);
        const SegmentTable later = editor.publish();
        const std::vector<int> positions = matchRows(earlier, later);
        for (size_t i = 0; i < earlier.size(); ++i)
            ASSERT_EQ(positions[i] < 0 ? nullptr : &later[positions[i]], later.find(earlier[i].id));
    }
}

TEST(SegmentSearch, AGroupsScopeListsExactlyItsSegments) {
    const auto snapshot =
        snapshotOf({rowOf("orders", 0, {"a:1", "a:10"}), rowOf("orders", 1, {}), rowOf("orders_2", 0, {"a:10"})});
    snapshot->queue = std::make_shared<std::vector<QueueEntry>>(1, QueueEntry{.segment = rowOf("orders", 1).id});
    EXPECT_THAT(SegmentSearch(snapshot).find("queued", {}, false, {}), testing::ElementsAre(1));
    std::vector<std::string> lines;
    for (const SegmentField by : {SegmentField::kDataSource, SegmentField::kServers}) {
        for (const SegmentTally& group : SegmentSearch(snapshot).group("", by, {})) {
            EXPECT_EQ(std::ssize(SegmentSearch(snapshot, group.scope).find("", {}, false, {})),
                      group.segments.numSegments);
            lines.push_back(
                fmt::format("{} {} {}", group.label.str(), group.segments.numSegments, group.numUnavailable));
        }
    }
    EXPECT_THAT(lines, testing::ElementsAre("orders 2 1", "orders_2 1 0", " 1 1", "a:1 1 0", "a:10 2 0"));
}

TEST(SegmentSearch, CoverageShowsGapsVersionsAndMissingCopies) {
    SegmentRow hidden = rowOf("orders", 3);
    hidden.usage = Usage::kOvershadowed;
    const SegmentSearch search(snapshotOf(
        {rowOf("orders", 0), rowOf("orders", 2, {}), hidden, rowOf("orders", 3, {"a:1"}, "v2"), rowOf("web", 1)}));
    const Coverage coverage = coverageOf(search, "", {}, 4, {});
    const std::vector<CoverageBin>& bins = coverage.lanes.at(0).bins;
    EXPECT_EQ(coverage.range, (Interval{0, 4 * kDay}));
    EXPECT_EQ(std::ranges::count(bins, true, &CoverageBin::hasGap), 1);
    EXPECT_TRUE(bins[1].hasGap);
    EXPECT_EQ(bins[2].numUnavailable, 1);
    EXPECT_EQ(fmt::format("{} {} {}", bins[3].numSegments, bins[3].numHidden, bins[3].newestVersion.str()), "1 1 v2");
    EXPECT_FALSE(coverage.lanes.at(1).bins[0].hasGap);
    EXPECT_FALSE(coverageOf(search, "v1 served", Interval{2 * kDay, 4 * kDay}, 1, {}).lanes.at(0).bins[0].hasGap);
}

TEST(SegmentSearch, CsvKeepsNamesAsText) {
    const TemporaryFolder folder;
    writeSegmentsCsv(SegmentSearch(snapshotOf({rowOf("=a,\"b\"", 0)})), {0}, folder.path() / "out.csv", {});
    EXPECT_THAT(
        readFile(folder.path() / "out.csv"),
        testing::EndsWith(R"(_v1","'=a,""b""",1970-01-01T00:00:00.000Z,1970-01-02T00:00:00.000Z,v1,0,Served,100,1,a:1,)"
                          "\r\n"));
    EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder.path()), {}), 1);
}

}  // namespace

}  // namespace henge
