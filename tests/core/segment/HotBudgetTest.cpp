#include <gtest/gtest.h>

#include <random>

#include "core/segment/HotBudget.h"
#include "core/segment/SegmentReader.h"
#include "tests/support/Segments.h"

namespace henge {

namespace {

constexpr int kNumRows = 40 * kBlockRows;

class HotBudgetTest : public testing::Test {
protected:
    HotBudgetTest() { writeTestSegment(citiesOn("2024-01-01", kNumRows), folder.path()); }

    static void scan(const SegmentReader& segment, std::string_view name) {
        BlockCursor cursor(*segment.column(name)->values);
        for (uint32_t block = 0; block < cursor.sequence().numBlocks(); ++block) cursor.block(block);
    }

    TemporaryFolder folder;
};

TEST_F(HotBudgetTest, ASecondScanFindsNarrowBlocksAndClosingFreesThem) {
    HotBudget budget(1 << 30);
    {
        const SegmentReader segment(folder.path(), "test", budget);
        scan(segment, "n");
        scan(segment, "n");
        EXPECT_EQ(budget.use().numMisses, 40);
        EXPECT_EQ(budget.use().numHits, 40);
        EXPECT_EQ(budget.use().numBytes, 2 * kNumRows);
    }
    EXPECT_EQ(budget.use().numBytes, 0);
}

TEST_F(HotBudgetTest, OnlyAnIdleColumnMakesRoom) {
    for (const Millis minIdleTime : {Millis{0}, kHour}) {
        HotBudget budget(2 * kNumRows, minIdleTime);
        const SegmentReader segment(folder.path(), "test", budget);
        scan(segment, "n");
        scan(segment, "city");
        scan(segment, "city");
        EXPECT_EQ(budget.use().numHits, minIdleTime == 0 ? 40 : 0);
    }
}

TEST_F(HotBudgetTest, AnyOrderOfReadsGivesTheValuesWithinTheBudget) {
    std::mt19937 random(1);
    for (int round = 0; round < 20; ++round) {
        HotBudget budget(random() % 400'000, 0);
        const SegmentReader segment(folder.path(), "test", budget);
        for (int read = 0; read < 100; ++read) {
            const bool isNumber = random() % 2;
            const uint32_t row = random() % kNumRows;
            BlockCursor cursor(*segment.column(isNumber ? "n" : "city")->values);
            ASSERT_EQ(cursor.block(row / kBlockRows).integerAt(row % kBlockRows), isNumber ? row + 1 : row % 3);
            ASSERT_LE(budget.use().numBytes, budget.use().maxBytes);
        }
    }
}

}  // namespace

}  // namespace henge
