#include <gmock/gmock.h>
#include "core/operations/workbench/QueryHistory.h"

namespace henge {

namespace {

TEST(QueryHistory, KeepsEachTextOnceAndOnlyTheLatest) {
    const TemporaryFolder folder;
    const Path file = folder.path() / "new" / "history.json";
    for (size_t number = 0; number <= QueryHistory::kCapacity; ++number)
        ASSERT_TRUE(QueryHistory(file).add({fmt::format("SELECT {}\n-- \"é\"", number), 1000, "first"}));
    const PastQuery again{"SELECT 1\n-- \"é\"", 2000, "second"};
    ASSERT_TRUE(QueryHistory(file).add(again));
    ASSERT_TRUE(QueryHistory(file).add({std::string(QueryHistory::kMaxTextBytes + 1, 'x')}));

    const std::vector<PastQuery> queries = orThrow(QueryHistory(file).list());
    EXPECT_EQ(queries.size(), QueryHistory::kCapacity);
    EXPECT_THAT(queries.front().text, testing::StartsWith("SELECT 2\n"));
    EXPECT_EQ(queries.back(), again);
    EXPECT_EQ(std::filesystem::status(file).permissions() & std::filesystem::perms::others_read,
              std::filesystem::perms::none);
    ASSERT_TRUE(QueryHistory(file).clear());
    EXPECT_TRUE(orThrow(QueryHistory(file).list()).empty());
}

TEST(QueryHistory, LeavesAFileThatItCannotRead) {
    const TemporaryFolder folder;
    const Path file = folder.path() / "history.json";
    for (const char* content : {"{\"version\": 1, \"queries\": [", R"({"version": 2})"}) {
        writeFile(file, content);
        EXPECT_THAT(QueryHistory(file).add({"SELECT 1"}).error().message, testing::HasSubstr(file.string()));
        EXPECT_EQ(readFile(file), content);
    }
}

}  // namespace

}  // namespace henge
