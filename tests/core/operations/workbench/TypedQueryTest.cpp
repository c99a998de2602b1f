#include <gtest/gtest.h>
#include <random>
#include "core/operations/workbench/TypedQuery.h"

namespace henge {

namespace {

std::string faultIn(const std::string& text, const Error& error) {
    const std::optional<TextSpan> span = locateFault(text, error);
    return span ? text.substr(span->start, span->length) : "nowhere";
}

std::string syntaxFaultIn(const std::string& text) {
    return faultIn(text, attempt([&] { return parseTypedQuery(text); }).error());
}

TEST(TypedQuery, TellsSqlFromJsonPastCommentsAndAByteOrderMark) {
    for (const char* sql : {"select 1", "\xEF\xBB\xBF\r\n-- {\r\nWITH a AS (SELECT 1) SELECT 2", "/* { */ (SELECT 1)"})
        EXPECT_TRUE(isSqlRequest(parseTypedQuery(sql))) << sql;
    EXPECT_TRUE(isSqlRequest(parseTypedQuery(R"({"query": "SELECT 1",})")));
    EXPECT_FALSE(isSqlRequest(parseTypedQuery("// select\n{\"queryType\": \"search\", \"query\": \"a\"}")));
    EXPECT_FALSE(looksLikeSql("-- only a comment"));
}

TEST(TypedQuery, CleansOnlyWhatIsOutsideQuotes) {
    for (const auto& [typed, sent] : {std::pair{"SELECT 1; -- done;\n", "SELECT 1"},
                                      {"SELECT 1 ;;", "SELECT 1 "},
                                      {"-- a\rSELECT\u00A0'\u00A0';\u00A0", "-- a\rSELECT '\u00A0'"},
                                      {"SELECT 'it''s;'", "SELECT 'it''s;'"},
                                      {"SELECT 1 AS \"--;\";", "SELECT 1 AS \"--;\""},
                                      {"SET a = 1; SELECT 2", "SET a = 1; SELECT 2"}})
        EXPECT_EQ(parseTypedQuery(typed).text("query"), sent);
}

TEST(TypedQuery, FindsTheWordAtAnErrorsLineAndColumn) {
    EXPECT_EQ(syntaxFaultIn("{\n  \"é\": 1\n  \"next\": 2\n}"), "\"next\"");
    EXPECT_EQ(syntaxFaultIn("{\"é\": word}"), "word");
    EXPECT_EQ(syntaxFaultIn("{\"a\": [1\n\n"), "1");
    const Error error{ErrorCode::kInvalidInput, "b:8082 says: Column 'nope' not found (line [2], column [9])."};
    EXPECT_EQ(faultIn("SELECT\r\n  '😀', nope FROM t", error), "nope");
    EXPECT_EQ(faultIn(R"({"query": "SELECT\n 1, nope"})", error), "nowhere");
}

TEST(TypedQuery, FindsAQuotedNameOnlyIfItOccursOnce) {
    const Error error{ErrorCode::kInvalidInput, R"(The filter type "selectr" is unknown.)"};
    EXPECT_EQ(faultIn(R"({"filter": {"type": "selectr"}})", error), "\"selectr\"");
    EXPECT_EQ(faultIn(R"({"a": "selectr", "b": "selectr"})", error), "nowhere");
}

TEST(TypedQuery, AnyFaultInAnyTextLiesWithinIt) {
    std::mt19937 random(7);
    const std::vector<std::string> pieces{"SELECT", " ",  "\n", "\r\n", "'",  "\"", ";",           "--",
                                          "/*",     "*/", "{",  "é",    "😀", "1",  "\xEF\xBB\xBF"};
    for (int round = 0; round < 3000; ++round) {
        std::string text;
        for (size_t left = random() % 9; left > 0; --left) text += pieces[random() % pieces.size()];
        const auto query = attempt([&] { return parseTypedQuery(text); });
        EXPECT_TRUE(!query || !isSqlRequest(*query) || text.find(query->text("query")) != std::string::npos) << text;
        const Error error{ErrorCode::kMalformedJson, fmt::format("line {}, column {}", random() % 4, random() % 12)};
        const std::optional<TextSpan> span = locateFault(text, error);
        if (!span) continue;
        ASSERT_GT(span->length, 0) << text;
        ASSERT_LE(span->start + span->length, text.size()) << text;
        EXPECT_NE(text[span->start] & 0xC0, 0x80) << text;
    }
}

}  // namespace

}  // namespace henge
