#include "core/monitor/metrics/RequestLineReader.h"

#include <absl/strings/str_join.h>
#include <absl/strings/str_split.h>
#include <set>
#include "core/base/Numbers.h"
#include "core/base/Result.h"
#include "core/base/Text.h"
#include "core/monitor/metrics/JsonSkim.h"

namespace henge {

namespace {

/// A longer query is counted, and its text is not kept.
constexpr size_t kMaxTextBytes = size_t{256} << 10;
constexpr size_t kMaxWaitingBytes = size_t{4} << 20;
constexpr int kMaxNesting = 32;

using TableNames = std::set<std::string>;

void collectTables(std::string_view source, int depth, TableNames& names) {
    if (source.empty() || depth > kMaxNesting) return;
    if (source.starts_with('"')) {
        names.insert(unquotedJson(source));
    } else if (source.starts_with('[')) {
        for (source = trimmed(source.substr(1)); source.size() > 1; source = trimmed(trimmed(source).substr(1))) {
            collectTables(takeJsonValue(source), depth + 1, names);
            if (trimmed(source).empty()) break;
        }
    } else {
        // A table's name, and wherever a union, join, unnest, filter or subquery keeps its inputs.
        for (const std::string_view inner :
             skimMembers(source, "name", "dataSources", "left", "right", "base", "query", "dataSource", "queries"))
            collectTables(inner, depth + 1, names);
    }
}

std::string dataSourceOf(std::string_view source) {
    TableNames names;
    collectTables(source, 0, names);
    return absl::StrJoin(names, ", ");
}

std::string_view takeField(std::string_view& line) {
    const size_t end = std::min(line.find('\t'), line.size());
    const std::string_view field = line.substr(0, end);
    line.remove_prefix(std::min(end + 1, line.size()));
    return trimmed(field);
}

/// Druid writes the time first among the stats; another writer may not.
bool looksLikeStats(std::string_view object) {
    if (object.starts_with(R"({"queryType")")) return false;
    if (object.starts_with(R"({"query/time")") || object.starts_with(R"({"sqlQuery/time")")) return true;
    const auto [type, query] = skimMembers(object, "queryType", "query");
    return type.empty() && query.empty();
}

}  // namespace

Millis queryTimeOf(std::string_view value) {
    const std::optional<double> millis = parseDouble(unquotedJson(value));
    if (!millis || !(*millis >= 0 && *millis <= kMaxQueryTime))
        fail(ErrorCode::kInvalidInput, "Its query time is \"{}\", not milliseconds.", shortened(value, 40));
    return std::llround(*millis);
}

Millis eventTimeOf(std::string_view text) {
    // A bare year is ISO 8601 too, and here it is damage.
    if (text.size() < 16 || text[4] != '-' || text[10] != 'T')
        fail(ErrorCode::kInvalidInput, "Its time is \"{}\", not like 2024-01-31T06:00:00.000Z.", shortened(text, 40));
    return parseTime(text);
}

std::optional<ReportedQuery> RequestLineReader::readLine(std::string_view line) {
    std::string_view time = takeField(line);
    time.remove_prefix(time.rfind(' ') + 1);
    const std::string_view address = takeField(line);
    std::string_view stats = takeField(line);
    const bool isSql = stats.empty();
    if (isSql) stats = takeField(line);
    std::string_view query = takeField(line);
    if (!stats.starts_with('{') || !query.starts_with('{'))
        fail(ErrorCode::kInvalidInput, "It is not a time, an address and two JSON objects with tabs between them.");
    if (!trimmed(line).empty())
        fail(ErrorCode::kInvalidInput, "It holds more than one request; lines must end in LF or CRLF.");
    if (!looksLikeStats(stats)) std::swap(stats, query);
    if (!isSql) return read({eventTimeOf(time), address, stats, query});
    const auto [sql, context] = skimMembers(query, "query", "context");
    return read({eventTimeOf(time), address, stats, sql, context});
}

std::optional<ReportedQuery> RequestLineReader::read(const LoggedRequest& request) {
    const auto [time, sqlTime, bytes, sqlBytes, success] =
        skimMembers(request.stats, "query/time", "sqlQuery/time", "query/bytes", "sqlQuery/bytes", "success");
    ReportedQuery query{.millis = queryTimeOf(sqlTime.empty() ? time : sqlTime),
                        .hasFailed = unquotedJson(success) == "false"};
    query.endedAt = request.startedAt + query.millis;
    // A Router passes the answer on without counting its bytes, and logs the time of the end.
    if (bytes.empty() && sqlBytes.empty() && sqlTime.empty()) {
        query.vantage = Vantage::kRouter;
        query.endedAt = request.startedAt;
    }
    const std::string_view text = request.query.size() <= kMaxTextBytes ? request.query : "";

    if (request.query.starts_with('"')) {
        query.type = "sql";
        query.id = unquotedJson(skimMembers(request.sqlContext, "sqlQueryId")[0]);
        query.sql = unquotedJson(text);
        completeSql(query);
    } else {
        const auto [type, source, context] = skimMembers(request.query, "queryType", "dataSource", "context");
        if (type.empty()) fail(ErrorCode::kInvalidInput, "Its query has no queryType.");
        const auto [id, sqlId, failTime] = skimMembers(context, "queryId", "sqlQueryId", "queryFailTime");
        query.type = unquotedJson(type);
        query.id = unquotedJson(id);
        query.dataSource = dataSourceOf(source);
        query.native = text;
        // A Broker sets this deadline on what it sends on.
        if (!failTime.empty()) query.vantage = Vantage::kPart;
        if (query.vantage == Vantage::kWhole && !sqlId.empty() && request.remoteAddress.empty()) {
            keepForSql(unquotedJson(sqlId), std::move(query));
            return std::nullopt;
        }
    }
    if (query.dataSource.empty()) query.dataSource = kNoDataSource;
    return query;
}

void RequestLineReader::keepForSql(const std::string& sqlId, ReportedQuery native) {
    if (natives_.empty()) numNativeBytes_ = 0;
    numNativeBytes_ += sizeof native + sqlId.size() + native.native.size() + native.dataSource.size();
    if (numNativeBytes_ > kMaxWaitingBytes) earlierNatives_ = std::exchange(natives_, {});
    const auto [place, isFirst] = natives_.try_emplace(sqlId);
    ReportedQuery& kept = place->second;
    if (!isFirst) {
        const TableNames names = absl::StrSplit(kept.dataSource + ", " + native.dataSource, ", ", absl::SkipEmpty());
        kept.dataSource = native.dataSource = absl::StrJoin(names, ", ");
    }
    if (native.millis >= kept.millis) kept = std::move(native);
}

void RequestLineReader::completeSql(ReportedQuery& query) {
    auto found = natives_.extract(query.id);
    if (!found) found = earlierNatives_.extract(query.id);
    if (!found) return;
    query.dataSource = std::move(found.mapped().dataSource);
    query.native = std::move(found.mapped().native);
}

}  // namespace henge
