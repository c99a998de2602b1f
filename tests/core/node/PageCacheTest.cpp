#include "core/node/PageCache.h"
#include "tests/core/node/NodeFixture.h"

namespace henge {

namespace {

class PageCacheTest : public NodeFixture {
protected:
    PageCacheTest() {
        const SegmentDescriptor descriptor = stored("2024-01-01", "v1", 200'000);
        node->load({descriptor});
        settle();
        segment = node->served().find(descriptor.id());
    }

    QueryReads readsOfAQuery() {
        return node->queries().query(totalsQuery(), QueryDialect::kConsole, [] { return false; })->reads;
    }

    std::shared_ptr<CachedSegment> segment;
};

TEST_F(PageCacheTest, AWarmSegmentIsWhollyInRamAndIsReadFromThere) {
    evictPages(*segment);
    warmPages(*segment);
    const Residency whole = residencyOf(*segment);
    EXPECT_EQ(whole.numResidentBytes, whole.numBytes);
    int64_t numColumnBytes = 0;
    for (const auto& [name, residency] : residencyByColumn(*segment)) numColumnBytes += residency.numResidentBytes;
    EXPECT_EQ(numColumnBytes, whole.numBytes);
    EXPECT_GT(readsOfAQuery().pageCacheBytes, 0);
    const QueryReads again = readsOfAQuery();
    EXPECT_GT(again.hotBytes, 0);
    EXPECT_EQ(again.pageCacheBytes, 0);
}

TEST_F(PageCacheTest, AnEvictedSegmentIsReadFromDisk) {
    readsOfAQuery();
    evictPages(*segment);
    EXPECT_EQ(node->readers().budget().use().numBytes, 0);
    const Residency whole = residencyOf(*segment);
    if (whole.numResidentBytes == whole.numBytes) GTEST_SKIP() << "The temporary folder's file system lives in RAM.";
    EXPECT_EQ(whole.numResidentBytes, 0);
    EXPECT_GT(readsOfAQuery().diskBytes, 0);
    EXPECT_GT(residencyOf(*segment).numResidentBytes, 0);
}

}  // namespace

}  // namespace henge
