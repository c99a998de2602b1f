#include "core/operations/workbench/TypedQuery.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_replace.h>
#include <regex>
#include "core/base/JsonParser.h"
#include "core/base/Text.h"

namespace henge {

namespace {

constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
constexpr std::string_view kNoBreakSpace = "\xC2\xA0";
constexpr size_t kNone = std::string_view::npos;

size_t endOf(std::string_view text, std::string_view closer, size_t from) {
    const size_t found = text.find(closer, from);
    return found == kNone ? text.size() : found + closer.size();
}

/// Past blanks, and the comments of both languages.
size_t nextToken(std::string_view text, size_t at) {
    while (at < text.size()) {
        const std::string_view rest = text.substr(at);
        if (rest.starts_with("--") || rest.starts_with("//")) {
            at = std::min(text.find_first_of("\r\n", at), text.size());
        } else if (rest.starts_with("/*")) {
            at = endOf(text, "*/", at + 2);
        } else if (absl::ascii_isspace(rest.front()) || rest.starts_with(kNoBreakSpace)) {
            at += rest.starts_with(kNoBreakSpace) ? kNoBreakSpace.size() : 1;
        } else {
            break;
        }
    }
    return at;
}

std::string_view withoutMark(std::string_view text) {
    return text.substr(text.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0);
}

/// Druid refuses the no-break spaces that come with text from a web page, and older releases a final semicolon. Every
/// word keeps its line and column.
std::string cleanedSql(std::string_view sql) {
    std::string cleaned;
    size_t end = kNone;
    for (size_t done = 0; done < sql.size();) {
        const size_t at = nextToken(sql, done);
        if (at > done)
            cleaned +=
                absl::StrReplaceAll(std::string(sql.substr(done, at - done)), {{std::string(kNoBreakSpace), " "}});
        if (at == sql.size()) break;
        end = sql[at] == ';' ? std::min(end, cleaned.size()) : kNone;
        done = sql[at] == '\'' || sql[at] == '"' ? endOf(sql, sql.substr(at, 1), at + 1) : at + 1;
        cleaned += sql.substr(at, done - at);
    }
    return cleaned.substr(0, end);
}

bool continuesLetter(char byte) { return (byte & 0xC0) == 0x80; }

/// Java, and so Druid's SQL parser, counts a letter of four bytes as two.
size_t offsetOf(std::string_view text, int line, int column, bool countsAsJava) {
    size_t at = text.size() - withoutMark(text).size();
    for (; line > 1 && at < text.size(); --line) at = endOf(text, "\n", at);
    for (; column > 1 && at < text.size() && text[at] != '\n'; --column) {
        if (countsAsJava && (text[at] & 0xF8) == 0xF0) --column;
        for (++at; at < text.size() && continuesLetter(text[at]);) ++at;
    }
    return at;
}

/// At the end of a line or of the text, the last letter before it.
std::optional<TextSpan> wordAt(std::string_view text, size_t at) {
    const auto isOfWord = [](char byte) { return absl::ascii_isalnum(byte) || byte == '_' || (byte & 0x80) != 0; };
    if (at >= text.size() || absl::ascii_isspace(text[at])) {
        at = text.find_last_not_of(" \t\r\n", at);
        if (at == kNone) return std::nullopt;
        while (at > 0 && continuesLetter(text[at])) --at;
    } else if (text[at] == '"' || text[at] == '\'') {
        return TextSpan{at, std::min(endOf(text, text.substr(at, 1), at + 1), endOf(text, "\n", at)) - at};
    }
    size_t end = at + 1;
    while (isOfWord(text[at]) && end < text.size() && isOfWord(text[end])) ++end;
    return TextSpan{at, end - at};
}

}  // namespace

bool looksLikeSql(std::string_view text) {
    text = withoutMark(text);
    const size_t first = nextToken(text, 0);
    return first < text.size() && (absl::ascii_isalpha(text[first]) || text[first] == '(');
}

bool isSqlRequest(const Json& query) { return !query.has("queryType") && query["query"].isString(); }

Json parseTypedQuery(std::string_view text) {
    if (!looksLikeSql(text)) return parseTypedJson(text);
    return Json::Object{{"query", cleanedSql(withoutMark(text))}};
}

Json askingForTable(Json request) {
    request.set("resultFormat", "array").set("header", true).set("typesHeader", false).set("sqlTypesHeader", true);
    return request;
}

std::optional<TextSpan> locateFault(std::string_view text, const Error& error) {
    static const std::regex kPlace(R"(line \[?(\d{1,9})\]?, column \[?(\d{1,9}))");
    static const std::regex kQuoted(R"re(["'\[]([^"'\[\]]{1,200})["'\]])re");
    const bool isSql = looksLikeSql(text);
    std::smatch place;
    // What a server says of JSON is about the text that Henge sent, not the one that was typed.
    if ((isSql || error.code == ErrorCode::kMalformedJson) && std::regex_search(error.message, place, kPlace))
        return wordAt(text, offsetOf(text, std::stoi(place[1]), std::stoi(place[2]), isSql));
    if (isSql) return std::nullopt;
    for (std::sregex_iterator name(error.message.begin(), error.message.end(), kQuoted); name != std::sregex_iterator();
         ++name) {
        const std::string quoted = Json(name->str(1)).dump();
        const size_t first = text.find(quoted);
        if (first != kNone && text.find(quoted, first + 1) == kNone) return TextSpan{first, quoted.size()};
    }
    return std::nullopt;
}

}  // namespace henge
