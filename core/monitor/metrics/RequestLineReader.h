#pragma once

#include <optional>
#include <unordered_map>
#include "core/monitor/metrics/ReportedQuery.h"

namespace henge {

/// One request as Druid logs it, in a file or as an event. The last three are JSON text.
struct LoggedRequest {
    Millis startedAt = 0;
    std::string_view remoteAddress;
    std::string_view stats;
    /// A native query, or SQL as a string.
    std::string_view query;
    std::string_view sqlContext;
};

/// Turns one server's requests into queries. Druid logs the native queries that it ran for SQL just before the SQL;
/// they give it their datasource and text, and are not queries of their own. Both methods throw for what is no request.
class RequestLineReader {
public:
    /// Takes either order of fields, and a logger's prefix before the time. The server is left empty.
    std::optional<ReportedQuery> readLine(std::string_view line);
    std::optional<ReportedQuery> read(const LoggedRequest& request);

private:
    void keepForSql(const std::string& sqlId, ReportedQuery native);
    void completeSql(ReportedQuery& query);

    /// By the id of their SQL. SQL that is never logged drops out as the two take turns.
    std::unordered_map<std::string, ReportedQuery> natives_;
    std::unordered_map<std::string, ReportedQuery> earlierNatives_;
    size_t numNativeBytes_ = 0;
};

/// A number of milliseconds in JSON text. Throws kInvalidInput.
Millis queryTimeOf(std::string_view value);

/// A moment in ISO 8601. Throws kInvalidInput.
Millis eventTimeOf(std::string_view text);

}  // namespace henge
