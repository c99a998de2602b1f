#include <gtest/gtest.h>

#include <random>

#include "core/base/Numbers.h"
#include "core/base/Text.h"
#include "core/base/Units.h"

namespace henge {

namespace {

TEST(Numbers, PrintAsJavaDoes) {
    EXPECT_EQ(javaText(1.0), "1.0");
    EXPECT_EQ(javaText(-0.0), "-0.0");
    EXPECT_EQ(javaText(9999999.0), "9999999.0");
    EXPECT_EQ(javaText(1e7), "1.0E7");
    EXPECT_EQ(javaText(0.001), "0.001");
    EXPECT_EQ(javaText(1e-4), "1.0E-4");
    EXPECT_EQ(javaText(5e-324), "4.9E-324");
    EXPECT_EQ(javaText(0.1F), "0.1");
    EXPECT_EQ(javaText(2147483648.0F), "2.14748365E9");
}

TEST(Numbers, EveryRealReadsBackFromItsText) {
    std::mt19937_64 random(1);
    for (int i = 0; i < 20'000; ++i) {
        const double real = i % 2 ? std::bit_cast<double>(random()) : static_cast<double>(random() >> random() % 64);
        ASSERT_EQ(orderKey(*parseDouble(javaText(real))), orderKey(real)) << javaText(real);
        ASSERT_EQ(orderKey(*parseFloat(javaText(static_cast<float>(real)))), orderKey(static_cast<float>(real)));
    }
}

TEST(Numbers, ParseOnlyWhatJavaParses) {
    EXPECT_EQ(parseLong("+5"), 5);
    EXPECT_EQ(parseExactLong("1e3"), 1000);
    EXPECT_EQ(parseExactLong("9007199254740993.0"), 9007199254740993);
    EXPECT_FALSE(parseExactLong("2.5"));
    for (const char* text : {"", " 7", "7 ", "+-1", "inf", "nan", "0x10", "1e", "."})
        EXPECT_FALSE(parseDouble(text)) << text;
}

TEST(Text, OrdersByUtf16Unit) {
    EXPECT_LT(compareAsJava("\uD7FF", "😀"), 0);
    EXPECT_LT(compareAsJava("😀", "\uE000"), 0);
    EXPECT_LT(compareAsJava("a", "ab"), 0);
    EXPECT_EQ(javaLength("a😀é"), 4U);
}

TEST(Text, ControlCharactersAreSpelledOut) { EXPECT_EQ(printable("a\x1B[2J\n\u009Bé"), "a\\x1b[2J\\x0a\\x9bé"); }

TEST(Units, ReadWell) {
    EXPECT_EQ(formatBytes(1536), "1.5 KiB");
    EXPECT_EQ(formatBytes(1048575), "1.0 MiB");
    EXPECT_EQ(formatCount(-1234567), "-1,234,567");
    EXPECT_EQ(countOf(2, "query"), "2 queries");
    EXPECT_EQ(countOf(2, "day"), "2 days");
    EXPECT_EQ(formatDuration(0.421), "0.42 ms");
    EXPECT_EQ(formatBriefTime(parseTime("2024-01-31T06")), "2024-01-31 06:00");
}

}  // namespace

}  // namespace henge
