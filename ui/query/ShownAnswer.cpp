#include "ui/query/ShownAnswer.h"

#include "core/base/JsonParser.h"
#include "core/base/JsonWriter.h"
#include "core/base/Text.h"
#include "core/base/Units.h"
#include "core/operations/workbench/TypedQuery.h"
#include "ui/base/Wording.h"
#include "ui/query/ResultChart.h"

namespace henge {

namespace {

/// An editor lays out all of its text, so a long answer is cut, and its lines are kept short.
QString rawTextOf(const std::string& json) {
    constexpr size_t kMaxBytesToIndent = 8 << 20;
    constexpr size_t kMaxShownBytes = 200'000;
    constexpr size_t kMaxLineBytes = 1000;
    const std::string text = json.size() <= kMaxBytesToIndent ? indented(parseJson(json))
                                                              : std::string(prefixOfBytes(json, kMaxShownBytes + 4));
    QString shown;
    for (std::string_view line : split(prefixOfBytes(text, kMaxShownBytes), '\n')) {
        while (line.size() > kMaxLineBytes) {
            const size_t length = std::max<size_t>(1, prefixOfBytes(line, kMaxLineBytes).size());
            shown += toQt(line.substr(0, length)) + '\n';
            line.remove_prefix(length);
        }
        shown += toQt(line) + '\n';
    }
    if (text.size() > kMaxShownBytes)
        shown += "// Cut here. The whole answer is " + toQt(formatBytes(std::ssize(json))) +
                 ", and the table and an export hold all of it.";
    return shown;
}

}  // namespace

Result<ShownAnswer> fetchAnswer(Connection& connection, const std::string& text, const QueryTarget& target,
                                const std::stop_token& stop) {
    return attempt([&] {
        QueryAnswer answer = orThrow(connection.runQuery(text, target, stop));
        const auto json = std::make_shared<const std::string>(std::move(answer.json));
        const auto table = std::make_shared<const ResultTable>(orThrow(tabulate(text, *json)));
        const Json query = parseTypedQuery(text);
        const bool isUngroupedSql =
            isSqlRequest(query) && !toQt(query.text("query")).simplified().contains("group by", Qt::CaseInsensitive);
        return ShownAnswer{.table = table,
                           .measures = measuresOf(*table),
                           .isRawRows = query["queryType"] == "scan" || isUngroupedSql,
                           .json = json,
                           .rawText = rawTextOf(*json),
                           .millis = answer.millis,
                           .reads = answer.reads,
                           .timing = timingLinesOf(answer.profile.value_or(QueryProfile()))};
    });
}

}  // namespace henge
