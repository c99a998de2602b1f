#pragma once

#include <deque>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "core/base/Result.h"
#include "core/base/Time.h"
#include "core/base/WorkMeter.h"
#include "core/model/Name.h"

namespace henge {

struct QueryRecord {
    /// Rises by one with each.
    uint64_t serial = 0;
    Millis startedAt = 0;
    double millis = 0;
    Name server;
    std::string queryType;
    std::string dataSource;
    std::string text;
    std::optional<Error> failure;
    std::optional<QueryReads> reads;
};

/// The latest test queries of one connection. Any thread may call.
class QueryLog {
public:
    static constexpr size_t kCapacity = 5000;

    void add(QueryRecord record);

    /// The serial of the newest record, or 0.
    uint64_t latestSerial() const;

    /// Oldest first.
    std::vector<QueryRecord> records() const;

private:
    mutable std::mutex mutex_;
    std::deque<QueryRecord> records_;
};

/// Percentiles by nearest rank, of the queries that succeeded; 0 when there are none.
struct LatencySummary {
    int64_t numSucceeded = 0;
    /// A cancelled query counts as neither.
    int64_t numFailed = 0;
    double p50 = 0;
    double p95 = 0;
    double p99 = 0;
};

LatencySummary summarizeLatency(const std::vector<QueryRecord>& records);

}  // namespace henge
