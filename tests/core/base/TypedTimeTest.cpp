#include <gtest/gtest.h>
#include <random>
#include "core/base/Nearest.h"
#include "core/base/Result.h"
#include "core/base/TypedTime.h"

namespace henge {

namespace {

/// A Wednesday, three days after Oslo's clocks went forward.
const Millis kNow = parseTime("2024-04-03T22:30:00Z");

std::string read(std::string_view text, std::string_view zone = "UTC") {
    const auto range = attempt([&] { return parseTypedRange(text, parseTypedZone(zone), kNow); });
    return range ? formatRange(*range) : range.error().message;
}

TEST(TypedTime, ReadsWhatPeopleType) {
    for (const auto& [text, range] : std::initializer_list<std::pair<const char*, const char*>>{
             {" Yesterday ", "2024-04-02 to 2024-04-03"},
             {"yesterday at 2pm", "2024-04-02 14:00 to 2024-04-02 15:00"},
             {"yesterday 14:00 to 16:00", "2024-04-02 14:00 to 2024-04-02 16:00"},
             {"12:05 am", "2024-04-03 00:05 to 2024-04-03 00:06"},
             {"friday", "2024-03-29 to 2024-03-30"},
             {"last 3 days", "2024-03-31 22:30 to 2024-04-03 22:30"},
             {"past 24h", "2024-04-02 22:30 to 2024-04-03 22:30"},
             {"last week", "2024-03-25 to 2024-04-01"},
             {"this month", "2024-04-01 to 2024-05-01"},
             {"2 days ago", "2024-04-01 to 2024-04-02"},
             {"in 30 days", "2024-05-03 to 2024-05-04"},
             {"since monday", "2024-04-01 to 2024-04-03 22:30"},
             {"March 5th, 2023", "2023-03-05 to 2023-03-06"},
             {"5 dec", "2023-12-05 to 2023-12-06"},
             {"feb 2024", "2024-02-01 to 2024-03-01"},
             {"2023", "2023-01-01 to 2024-01-01"},
             {"2024/03", "2024-03-01 to 2024-04-01"},
             {"2024/3/5", "2024-03-05 to 2024-03-06"},
             {"2024-03-05T14:30+02:00", "2024-03-05 12:30 to 2024-03-05 12:31"},
             {"2024-03-05 14:30 UTC", "2024-03-05 14:30 to 2024-03-05 14:31"},
             {"2024-03-01/2024-03-05", "2024-03-01 to 2024-03-05"},
             {"2024-03-01T00:00:00.000Z_2024-03-02T00:00:00.000Z", "2024-03-01 to 2024-03-02"},
             {"2024-03-01/P2D", "2024-03-01 to 2024-03-03"},
             {"from 2024-03-01 to 2024-03-05", "2024-03-01 to 2024-03-06"},
             {"1709251200000", "2024-03-01 to 2024-03-01 00:00:00.001"},
         }) {
        EXPECT_EQ(read(text), range) << text;
    }
}

TEST(TypedTime, FollowsTheZonesClocks) {
    EXPECT_EQ(read("yesterday", "Europe/Oslo"), "2024-04-02 22:00 to 2024-04-03 22:00");
    EXPECT_EQ(read("2024-03-31", "Europe/Oslo"), "2024-03-30 23:00 to 2024-03-31 22:00");
    EXPECT_EQ(read("2024-03-05", "UTC+05:30"), "2024-03-04 18:30 to 2024-03-05 18:30");
    EXPECT_EQ(read("2024-03-05T10Z", "Europe/Oslo"), "2024-03-05 10:00 to 2024-03-05 11:00");
    EXPECT_TRUE(read("today", "Mars/Base").starts_with("\"Mars/Base\" is not a time zone"));
}

TEST(TypedTime, RefusesWhatIsAmbiguousOrWrong) {
    for (const char* text : {"", "03/04/2024", "2024-02-30", "31 april", "13pm", "last", "soon", "5"})
        EXPECT_NE(read(text).find("is not a time."), std::string::npos) << text;
    EXPECT_NE(read("2024-03-05/2024-03-01").find("does not end after"), std::string::npos);
}

TEST(TypedTime, AnyMixOfItsWordsGivesARangeOrAnError) {
    const std::array<const char*, 22> pieces{"last",   "in",   "ago",    " to ", "from ", "/",    "_",   " ",
                                             "999999", "2024", "-03",    "-05",  "T",     "14",   ":30", "pm",
                                             "years",  "P1D",  "since ", "mar",  "Z",     "today"};
    std::mt19937 random(1);
    int numRead = 0;
    for (int round = 0; round < 5000; ++round) {
        std::string text;
        for (auto count = random() % 6; count-- > 0;) text += pieces[random() % pieces.size()];
        const auto range = attempt([&] { return parseTypedRange(text, parseTypedZone("Europe/Oslo"), kNow); });
        ASSERT_TRUE(range ? !range->isEmpty() : range.error().code == ErrorCode::kInvalidInput) << text;
        numRead += range ? 1 : 0;
    }
    EXPECT_GT(numRead, 100);
}

TEST(Nearest, OffersOnlyWhatIsNear) {
    const std::vector<std::string> tiers{"_default_tier", "hot", "cold"};
    EXPECT_EQ(nearestName("default_tier", tiers), "_default_tier");
    EXPECT_EQ(nearestName("HOT", tiers), "hot");
    EXPECT_EQ(nearestName("archive", tiers), std::nullopt);
}

}  // namespace

}  // namespace henge
