#include <gtest/gtest.h>

#include <random>

#include "core/base/JsonParser.h"
#include "core/base/Result.h"
#include "core/client/JsonListReader.h"

namespace henge {

namespace {

Json randomJson(std::mt19937& random, int depth) {
    constexpr std::string_view kLetters = "[]{},\"\\: a";
    std::string text(random() % 5, ' ');
    for (char& letter : text) letter = kLetters[random() % kLetters.size()];
    const uint32_t kind = random() % (depth == 0 ? 2 : 4);
    if (kind < 2) return kind == 0 ? Json(text) : Json(random() % 100);
    Json::Array elements(random() % 4);
    for (Json& element : elements) element = randomJson(random, depth - 1);
    return kind == 2 ? Json(elements) : Json(Json::Object{{text, elements}, {"last", 1}});
}

/// The elements, and the envelope.
Result<std::pair<Json::Array, Json>> readInPieces(std::string_view text, std::mt19937& random) {
    return attempt([&] {
        Json::Array elements;
        JsonListReader reader([&](const Json& element) { elements.push_back(element); });
        while (!text.empty()) {
            const std::string_view piece = text.substr(0, random() % 12);
            reader.feed(piece);
            text.remove_prefix(piece.size());
        }
        return std::pair(elements, reader.finish());
    });
}

TEST(JsonListReader, GivesTheSameElementsHoweverTheTextIsCut) {
    std::mt19937 random(4);
    for (int round = 0; round < 2000; ++round) {
        Json::Array elements(random() % 5);
        for (Json& element : elements) element = randomJson(random, 3);
        Json document = Json::Object{{"cause", "[\"\\"}, {"list", elements}, {"after", Json::Array{1, 2}}};
        const auto [found, envelope] = orThrow(readInPieces(document.dump(), random));
        ASSERT_EQ(found, elements) << document.dump();
        ASSERT_EQ(envelope, document.set("list", Json::Array()));
    }
}

TEST(JsonListReader, AcceptsExactlyWhatTheParserAccepts) {
    std::mt19937 random(5);
    for (int round = 0; round < 5000; ++round) {
        std::string text = Json(Json::Array{randomJson(random, 2), randomJson(random, 2)}).dump();
        const size_t position = random() % text.size();
        text.replace(position, random() % 3, random() % 2, "[]{},\" "[round % 7]);
        ASSERT_EQ(readInPieces(text, random).has_value(), attempt([&] { return parseJson(text); }).has_value()) << text;
    }
}

TEST(JsonListReader, RefusesAnEndlessElement) {
    JsonListReader reader([](const Json&) {});
    EXPECT_EQ(attempt([&] { reader.feed("[\"" + std::string(JsonListReader::kMaxHeldBytes, 'x')); }).error().code,
              ErrorCode::kOverBudget);
}

}  // namespace

}  // namespace henge
