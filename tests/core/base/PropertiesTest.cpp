#include <gmock/gmock.h>

#include <random>

#include "core/base/Properties.h"
#include "tests/support/Segments.h"

namespace henge {

namespace {

TEST(Properties, ReadsJavaSyntax) {
    Properties properties;
    properties.parse(
        "\xEF\xBB\xBF"
        "a=1\r\n# b=2\r\n c : two \\\r\n   words \nd\\=e \\u00e9\\ud83d\\ude00\rempty=\na=3");
    EXPECT_EQ(properties.find("a"), "3");
    EXPECT_EQ(properties.find("c"), "two words");
    EXPECT_EQ(properties.find("d=e"), "é😀");
    EXPECT_FALSE(properties.find("b"));
    EXPECT_FALSE(properties.find("empty"));
}

TEST(Properties, EscapedTextReadsBack) {
    std::mt19937 random(1);
    const std::vector<std::pair<std::string, std::string>> spellings{{"a", "a"},       {"=", "\\="},   {":", "\\:"},
                                                                     {" ", "\\ "},     {"\\", "\\\\"}, {"\n", "\\n"},
                                                                     {"é", "\\u00E9"}, {"", "\\\n  "}};
    for (int i = 0; i < 2000; ++i) {
        std::string plain = "x";
        std::string escaped = "x";
        for (size_t size = random() % 8; size > 0; --size) {
            const auto& [text, spelling] = spellings[random() % spellings.size()];
            plain += text;
            escaped += spelling;
        }
        Properties properties;
        properties.parse(fmt::format("{0}x={0}x\n", escaped));
        ASSERT_EQ(properties.find(plain + "x"), plain + "x") << escaped;
    }
}

TEST(Properties, SizesAreSpelledAsInDruid) {
    EXPECT_EQ(parseByteSize("20g"), 20'000'000'000);
    EXPECT_EQ(parseByteSize("256MiB"), 256 << 20);
    for (const char* text : {"", "g", "1.5g", "20gb", "-1", "99999999p"}) EXPECT_FALSE(parseByteSize(text)) << text;
    Properties properties;
    properties.set("size", "big");
    EXPECT_THAT(errorOf([&] { properties.bytesOr("size", 0); }).message, testing::HasSubstr("size is \"big\""));
}

}  // namespace

}  // namespace henge
