#pragma once

#include "core/base/Json.h"
#include "core/base/Result.h"
#include "core/base/Time.h"

namespace henge {

inline const Millis kLogStart = parseTime("2024-03-01T10:00:00Z");

/// As Druid 33 writes it, or with the query first as 28 does.
inline std::string nativeLine(Millis start, int millis, const Json& context, std::string_view address = "10.0.0.1",
                              const std::string& source = R"({"type":"table","name":"shop"})",
                              bool isQueryFirst = false) {
    std::string first = fmt::format(R"({{"query/time":{},"query/bytes":9,"success":true}})", millis);
    std::string second = fmt::format(R"({{"queryType":"topN","dataSource":{},"context":{}}})", source, context.dump());
    if (isQueryFirst) first.swap(second);
    return fmt::format("{}\t{}\t{}\t{}\n", formatTime(start), address, first, second);
}

/// The line of a query of that id, which took `number` milliseconds.
inline std::string numberedLine(int number) {
    return nativeLine(kLogStart + number, number, Json().set("queryId", std::to_string(number)));
}

inline std::string sqlLine(Millis start, int millis, const std::string& id, const std::string& sql) {
    return fmt::format("{}\t10.0.0.1\t\t{{\"sqlQuery/time\":{},\"sqlQuery/bytes\":9,\"success\":true}}\t{}\n",
                       formatTime(start), millis,
                       Json().set("query", sql).set("context", Json().set("sqlQueryId", id)).dump());
}

}  // namespace henge
