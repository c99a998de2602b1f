#pragma once

#include <gmock/gmock.h>
#include <set>
#include "core/base/JsonParser.h"
#include "core/node/HistoricalNode.h"
#include "core/node/storage/LocalStorage.h"
#include "tests/support/Segments.h"

namespace henge {

/// A node on a cache of its own, and deep storage to load from.
class NodeFixture : public testing::Test {
protected:
    NodeFixture() { restart(); }

    void restart(int64_t maxBytes = 1 << 30) { restartWith({.locations = {{cache, maxBytes}}}); }

    void restartWith(const NodeSettings& settings) {
        node.reset();
        node.emplace(settings);
    }

    SegmentDescriptor stored(const std::string& day, std::string_view version = "v1", int numRows = 6) {
        return writeTestSegment(citiesOn(day, numRows), deep / day / version, "cities", version);
    }

    Path zipped(const std::string& name) {
        writeTestSegment(citiesOn("2024-01-01", 5000), deep / "files");
        std::filesystem::create_directories((deep / name).parent_path());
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
        for (const auto& entry : std::filesystem::recursive_directory_iterator(cache))
            names.insert(entry.path().filename());
        EXPECT_THAT(names, testing::ElementsAre(".lock", ".staging", "info_dir"));
        EXPECT_EQ(node->cache().numBytes(), 0);
    }

    TemporaryFolder folder;
    Path cache = folder.path() / "cache";
    Path deep = folder.path() / "deep störage";
    std::optional<HistoricalNode> node;
};

}  // namespace henge
