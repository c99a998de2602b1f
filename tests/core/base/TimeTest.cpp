#include <gtest/gtest.h>

#include <random>

#include "core/base/TimeZone.h"
#include "tests/support/Segments.h"

namespace henge {

namespace {

TEST(Time, ReadsBackWhatItPrints) {
    std::mt19937_64 random(1);
    for (int i = 0; i < 20'000; ++i) {
        const Millis time = static_cast<int64_t>(random()) >> (2 + random() % 40);
        const Millis offset = (static_cast<Millis>(random() % 97) - 48) * 15 * kMinute;
        ASSERT_EQ(parseTime(formatTime(time, offset)), time) << formatTime(time, offset);
    }
    EXPECT_EQ(formatInterval(kEternity), "-146136543-09-08T08:23:32.096Z/146140482-04-24T15:36:27.903Z");
}

TEST(Time, TakesShortFormsAndPeriods) {
    EXPECT_EQ(parseTime("1970-01-02T03+01"), kDay + 2 * kHour);
    EXPECT_EQ(formatInterval(parseInterval("2024-01-31/P1M")), "2024-01-31T00:00:00.000Z/2024-02-29T00:00:00.000Z");
    EXPECT_EQ(parseInterval("PT1.5S/1970"), (Interval{-1500, 0}));
}

TEST(Time, RejectsWhatIsNoTime) {
    for (const char* text :
         {"", "2024", "2023-02-29/2024", "2024-13/2025", "2025/2024", "2024/PT", "today/2024", "2024/2025 "}) {
        EXPECT_FALSE(errorOf([&] { parseInterval(text); }).message.empty()) << text;
    }
}

TEST(TimeZone, HandlesSkippedAndRepeatedHours) {
    const TimeZone berlin = *TimeZone::find("Europe/Berlin");
    EXPECT_EQ(berlin.toInstant(parseTime("2024-03-31T02:30")), parseTime("2024-03-31T03:30+02:00"));
    EXPECT_EQ(berlin.toInstant(parseTime("2024-10-27T02:30")), parseTime("2024-10-27T02:30+02:00"));
    EXPECT_EQ(TimeZone::find("+05:30")->offsetAt(0), 330 * kMinute);
    EXPECT_FALSE(TimeZone::find("Europe/../UTC"));
}

}  // namespace

}  // namespace henge
