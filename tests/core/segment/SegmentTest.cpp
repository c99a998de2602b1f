#include <gmock/gmock.h>

#include <random>

#include "core/base/Numbers.h"
#include "core/segment/HotBudget.h"
#include "core/segment/SegmentReader.h"
#include "tests/support/Segments.h"

namespace henge {

namespace {

using testing::HasSubstr;

template <class T, class Draw>
NumberValues<T> drawn(size_t numRows, std::mt19937_64& random, Draw draw) {
    NumberValues<T> values(numRows);
    for (auto& value : values) {
        if (random() % 50 != 0) value = draw();
    }
    return values;
}

TEST(Segment, EveryValueReadsBackHotOrCold) {
    std::mt19937_64 random(1);
    for (int round = 0; round < 12; ++round) {
        const size_t numRows = round == 0 ? 70'000 : 1 + random() % 10'000;
        const int shift = 63 - round * 63 / 11;
        const double divisor = std::pow(10, round % 8);
        const auto longs = drawn<int64_t>(numRows, random, [&] { return static_cast<int64_t>(random()) >> shift; });
        const auto floats =
            drawn<float>(numRows, random, [&] { return std::bit_cast<float>(static_cast<uint32_t>(random())); });
        const auto doubles = drawn<double>(numRows, random, [&] {
            return round == 3 && random() % 999 == 0
                       ? -0.0
                       : static_cast<double>(static_cast<int32_t>(random()) >> round) / divisor;
        });
        StringValues strings{{std::nullopt}};
        for (size_t row = 0; row < numRows; ++row) {
            strings.dictionary.emplace_back(std::to_string(row * 7919));
            strings.ids.push_back(round == 0 ? row : random() % strings.dictionary.size());
        }
        const TemporaryFolder folder;
        writeSegment(
            {{0, 1}, std::vector<Millis>(numRows), {{"l", longs}, {"f", floats}, {"d", doubles}, {"s", strings}}},
            folder.path());

        HotBudget budget(round % 3 == 2 ? 0 : 1 << 30);
        const SegmentReader segment(folder.path(), "test", budget);
        for (int pass = 0; pass < 2; ++pass) {
            BlockCursor l(*segment.column("l")->values);
            BlockCursor f(*segment.column("f")->values);
            BlockCursor d(*segment.column("d")->values);
            BlockCursor s(*segment.column("s")->values);
            for (uint32_t row = 0; row < numRows; ++row) {
                const uint32_t block = row / kBlockRows;
                const uint32_t at = row % kBlockRows;
                ASSERT_EQ(l.block(block).isNull(at), !longs[row]);
                ASSERT_EQ(l.block(block).integerAt(at), longs[row].value_or(0));
                ASSERT_EQ(orderKey(f.block(block).realAt(at)), orderKey(floats[row].value_or(0)));
                ASSERT_EQ(orderKey(d.block(block).realAt(at)), orderKey(doubles[row].value_or(0)));
                ASSERT_EQ(segment.column("s")->dictionary[s.block(block).integerAt(at)],
                          strings.dictionary[strings.ids[row]]);
            }
        }
    }
}

TEST(Segment, SaysWhatIsWrongWithItsFiles) {
    const TemporaryFolder folder;
    HotBudget budget(0);
    const auto problem = [&] {
        return errorOf([&] { const SegmentReader segment(folder.path(), "X", budget); }).message;
    };
    EXPECT_EQ(problem(), "X is not a Druid segment: it has no version.bin.");
    writeSegment(citiesOn("2024-01-01"), folder.path());
    EXPECT_EQ(problem(), "");
    std::filesystem::resize_file(folder.path() / "00000.smoosh", 100);
    EXPECT_EQ(problem(), "X is damaged: 00000.smoosh is cut short.");
    writeFile(folder.path() / "version.bin", Bytes("\0\0\0\x63", 4));
    EXPECT_THAT(problem(), HasSubstr("format 99"));
}

TEST(Segment, TheWriterRefusesContentsThatDoNotAgree) {
    const TemporaryFolder folder;
    SegmentContents contents = citiesOn("2024-01-01");
    contents.times.pop_back();
    EXPECT_THAT(errorOf([&] { writeSegment(contents, folder.path()); }).message, HasSubstr("\"city\""));
    std::ranges::reverse(contents.times);
    EXPECT_THAT(errorOf([&] { writeSegment(contents, folder.path()); }).message, HasSubstr("must ascend"));
}

}  // namespace

}  // namespace henge
