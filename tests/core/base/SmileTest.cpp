#include <absl/strings/escaping.h>
#include <gmock/gmock.h>

#include "core/base/SmileParser.h"
#include "core/base/SmileWriter.h"
#include "tests/core/base/RandomJson.h"
#include "tests/support/Segments.h"

namespace henge {

namespace {

using testing::HasSubstr;

std::string smileOf(const Json& json) {
    SmileWriter writer;
    writer.json(json);
    return writer.take();
}

std::string fromHex(const std::string& hex) { return absl::HexStringToBytes(hex); }

/// The JSON text of a document that shares names and values.
std::string textOfHex(const std::string& hex) { return parseSmile(fromHex("3a290a03" + hex)).dump(); }

std::string faultIn(const std::string& bytes) {
    const Error error = errorOf([&] { parseSmile(bytes); });
    return error.code == ErrorCode::kMalformedJson ? error.message : "";
}

TEST(Smile, ReadsBackWhatItWrites) {
    std::mt19937_64 random(1);
    for (int i = 0; i < 3000; ++i) {
        const Json json = randomJson(random, 4);
        ASSERT_TRUE(parseSmile(smileOf(json)) == json) << json.dump();
    }
}

TEST(Smile, KeepsTextOfEveryLength) {
    for (const std::string last : {"a", "é", "😀"}) {
        for (size_t size = 0; size < 80; ++size) {
            const std::string text = std::string(size, 'x') + last;
            const Json json = Json::Array(2, Json::Object{{text, text}});
            ASSERT_TRUE(parseSmile(smileOf(json)) == json) << text;
        }
    }
}

TEST(Smile, NamesSurviveTheTableFillingUp) {
    std::mt19937_64 random(2);
    Json::Object members;
    for (int i = 0; i < 20'000; ++i) members.emplace_back(fmt::format("name{}", random() % 1500), true);
    const std::string bytes = smileOf(members);
    EXPECT_TRUE(parseSmile(bytes) == Json(members));
    EXPECT_EQ(bytes.find_first_of("\xFE\xFF"), std::string::npos);
}

TEST(Smile, MatchesDruidsOwnBytes) {
    // A Historical's unfinalized timeseries, with some of its aggregators.
    const std::string druids = fromHex(
        "3a290a05fa836c617374fa826c6873250146346169788082726873434f736c6ffb836d65616efd90403640000000000000000000000000"
        "0880662900401b100000000000008561627365"
        "6e742183726f7773d2846669727374fa41250146"
        "30510e148042c2fbfb");
    EXPECT_EQ(parseSmile(druids).dump(),
              R"({"last":{"lhs":1704348000000,"rhs":"Oslo"},"mean":"QDZAAAAAAAAAAAAAAAAACA==","f":22.25,)"
              R"("absent":null,"rows":9,"first":{"lhs":1704070800000,"rhs":1}})");

    // A whole timeseries, and two rows of a groupBy.
    for (const char* hex : {"3a290a05f8fa8874696d657374616d7057323032342d30312d30315430313a30303a30302e3030305a85726573"
                            "756c74fa8063c6fbfbf9",
                            "3a290a05f8f825014630"
                            "4a1f208021c2f9f8250146304a1f20804061c2f9f9"}) {
        EXPECT_EQ(smileOf(parseSmile(fromHex(hex))), fromHex(hex));
    }
}

TEST(Smile, WritesFloatsBinaryAndDamagedText) {
    SmileWriter writer;
    writer.beginArray();
    writer.real(-1.5F);
    writer.binary(std::string(100, '\xFF'));
    std::string bytes = writer.take();
    writer.string(std::string(70, 'a') + "\xFC!");
    writer.endArray();
    bytes += writer.take();
    const Json expected = Json::Array{-1.5, absl::Base64Escape(std::string(100, '\xFF')), std::string(70, 'a') + "?!"};
    EXPECT_EQ(parseSmile(bytes).dump(), expected.dump());
}

TEST(Smile, ReadsWhatDruidDoesNotWrite) {
    EXPECT_EQ(textOfHex("f8406140620102ec00f9ff"), R"(["a","b","a","b","a"])");
    EXPECT_EQ(textOfHex("e8837f7f7f07"), R"("////")");
    EXPECT_EQ(textOfHex("e8887f7f7f7f7f7f7f7f0001"), R"("/////////wE=")");
    EXPECT_EQ(textOfHex("26817f00"), "-2");
    EXPECT_EQ(textOfHex("26890040000000000000000000"), "1.8446744073709552E19");
    EXPECT_EQ(textOfHex("2a82810701"), "1.5");
}

TEST(Smile, DamageIsAnErrorWithACode) {
    std::mt19937_64 random(3);
    for (int i = 0; i < 3000; ++i) {
        std::string bytes = smileOf(Json::Array(2, randomJson(random, 3)));
        ASSERT_NE(faultIn(bytes.substr(0, random() % bytes.size())), "");
        bytes[random() % bytes.size()] = static_cast<char>(random());
        const auto parsed = attempt([&] { return parseSmile(bytes); });
        ASSERT_TRUE(parsed || parsed.error().code == ErrorCode::kMalformedJson);
    }
    EXPECT_THAT(faultIn("{}"), HasSubstr("header"));
    EXPECT_THAT(faultIn(fromHex("3a290a05f8406101f9")), HasSubstr("has not appeared"));
    EXPECT_THAT(faultIn(fromHex("3a290a0580c328")), HasSubstr("not UTF-8"));
    EXPECT_THAT(faultIn(fromHex("3a290a052121")), HasSubstr("more follows"));
    EXPECT_THAT(faultIn(":)\n\x05" + std::string(100'000, '\xF8')), HasSubstr("nested more than 200"));
}

TEST(Smile, ALongNameCannotBeRepeatedWithoutEnd) {
    const Json json = Json::Object(1000, {std::string(10'000, 'n'), Json()});
    EXPECT_THAT(faultIn(smileOf(json)), HasSubstr("too much text"));
}

}  // namespace

}  // namespace henge
