#include <gtest/gtest.h>

#include <random>

#include "core/segment/Block.h"
#include "core/segment/Roaring.h"
#include "tests/support/Segments.h"

namespace henge {

namespace {

TEST(Roaring, AnyWindowHoldsTheRowsThatWereWritten) {
    std::mt19937 random(1);
    for (int round = 0; round < 40; ++round) {
        std::vector<uint32_t> rows;
        const uint32_t maxGap = 1U << random() % 18;
        for (uint32_t row = random() % maxGap; row < 200'000; row += 1 + random() % maxGap) rows.push_back(row);
        const uint32_t firstRow = 64 * (random() % 3000);
        std::vector<uint64_t> words(1 + random() % 1500);
        addRoaringRows(writeRoaring(rows), firstRow, words);

        std::vector<uint32_t> found;
        for (uint32_t bit = 0; bit < 64 * words.size(); ++bit) {
            if (hasBit(words.data(), bit)) found.push_back(firstRow + bit);
        }
        std::erase_if(rows, [&](uint32_t row) { return row < firstRow || row >= firstRow + 64 * words.size(); });
        ASSERT_EQ(found, rows) << "round " << round;
    }
}

TEST(Roaring, ReadsRuns) {
    // One run container, with the rows 62 to 129.
    const Bytes bitmap("\x3B\x30\0\0\x01\0\0\x43\0\x01\0\x3E\0\x43\0", 15);
    std::vector<uint64_t> words(3);
    addRoaringRows(bitmap, 0, words);
    EXPECT_EQ(words, (std::vector<uint64_t>{uint64_t{3} << 62, ~uint64_t{0}, 3}));
    EXPECT_EQ(errorOf([&] { addRoaringRows(bitmap.substr(0, 13), 0, words); }).code, ErrorCode::kCorrupt);
}

}  // namespace

}  // namespace henge
