#include <gmock/gmock.h>

#include <random>

#include "core/base/JsonParser.h"
#include "core/base/JsonWriter.h"
#include "tests/core/base/RandomJson.h"
#include "tests/support/Segments.h"

namespace henge {

namespace {

using testing::HasSubstr;

TEST(Json, ReadsBackWhatItWrites) {
    std::mt19937_64 random(1);
    for (int i = 0; i < 3000; ++i) {
        const Json json = randomJson(random, 4);
        ASSERT_TRUE(parseJson(json.dump()) == json) << json.dump();
        ASSERT_TRUE(parseTypedJson(indented(json)) == json) << json.dump();
    }
}

TEST(Json, TextCutShortIsAnErrorWithACode) {
    std::mt19937_64 random(2);
    for (int i = 0; i < 1000; ++i) {
        const std::string text = Json(Json::Array(2, randomJson(random, 3))).dump();
        const Error error = errorOf([&] { parseJson(text.substr(0, random() % text.size())); });
        ASSERT_EQ(error.code, ErrorCode::kMalformedJson) << text;
    }
}

TEST(Json, PointsAtTheFault) {
    EXPECT_THAT(errorOf([] { parseJson("{\n \"é\": 1 2}"); }).message, HasSubstr("line 2, column 9"));
    EXPECT_THAT(errorOf([] { parseJson(std::string(100'000, '[')); }).message, HasSubstr("nested more than 200"));
    EXPECT_THAT(errorOf([] { parseJson(R"({"limit": "many"})").integer("limit"); }).message, HasSubstr("\"limit\""));
}

TEST(Json, TypedTextMayHaveAMarkCommentsAndTrailingCommas) {
    EXPECT_EQ(parseTypedJson("\xEF\xBB\xBF// note\r\n{\"a\": [1, 2,], /* b */}").dump(), R"({"a":[1,2]})");
    EXPECT_EQ(errorOf([] { parseJson("[1,]"); }).code, ErrorCode::kMalformedJson);
}

TEST(Json, TheLastOfTwoEqualKeysWins) { EXPECT_EQ(parseJson(R"({"type": "a", "type": "b"})").text("type"), "b"); }

}  // namespace

}  // namespace henge
