#pragma once

#include <string>
#include "core/base/Time.h"

namespace henge {

/// A kind of source. Figures come from one kind at a time, since any two may report the same query.
enum class LatencyFeed : uint8_t { kEmitter, kRequestLog, kPrometheus };
inline constexpr size_t kNumLatencyFeeds = 3;

/// Where a time was taken. One query can pass all three, so their times are never added up.
enum class Vantage : uint8_t {
    /// At the server that answered the client: a Broker, or a Historical that was asked directly.
    kWhole,
    /// At a data server, for its part of a Broker's query.
    kPart,
    kRouter,
};
inline constexpr size_t kNumVantages = 3;

/// Stands for the datasource of a query that read no table, or failed before it found one.
inline constexpr std::string_view kNoDataSource = "(none)";

/// No query takes this long, so a larger time is damage.
inline constexpr Millis kMaxQueryTime = 40 * kDay;

struct ReportedQuery {
    Millis endedAt = 0;
    Millis millis = 0;
    Vantage vantage = Vantage::kWhole;
    bool hasFailed = false;
    std::string server;
    std::string dataSource;
    /// The native type, or "sql".
    std::string type;
    std::string id;
    /// Each is empty where the source does not have it. For SQL, `native` is the slowest query that it was planned as.
    std::string native;
    std::string sql;
};

}  // namespace henge
