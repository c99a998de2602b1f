#pragma once

#include <optional>
#include <vector>
#include "core/monitor/metrics/ReportedQuery.h"

namespace henge {

/// Percentiles are by nearest rank, and include queries that failed. They are 0 without queries.
struct LatencyFigures {
    int64_t numQueries = 0;
    int64_t numFailed = 0;
    double p50 = 0;
    double p95 = 0;
    double p99 = 0;
    int64_t numHits = 0;
    int64_t numMisses = 0;

    std::optional<double> hitRate() const {
        if (numHits + numMisses == 0) return std::nullopt;
        return static_cast<double>(numHits) / static_cast<double>(numHits + numMisses);
    }
};

struct LatencyPoint {
    Millis start = 0;
    LatencyFigures figures;
};

/// A server, a datasource, or all of them.
struct LatencyLine {
    std::string name;
    /// Unset for one of which only cache hits are known.
    std::optional<Vantage> vantage;
    LatencyFigures overall;
    /// In order, and only for the steps in which something was counted.
    std::vector<LatencyPoint> points;
};

enum class LatencyAccuracy : uint8_t {
    kExact,
    /// Within 0.8%.
    kRounded,
    /// Interpolated within a histogram's buckets.
    kBuckets,
};

struct LatencyRequest {
    Millis since = kEternity.start;
    /// A stored step that holds this time counts whole.
    Millis until = kEternity.end;
    /// Unset, the one that counted the most queries.
    std::optional<LatencyFeed> feed;
};

struct LatencyReport {
    LatencyFeed feed = LatencyFeed::kEmitter;
    LatencyAccuracy accuracy = LatencyAccuracy::kExact;
    /// Whole steps. Empty if nothing was counted.
    Interval span;
    Millis step = kSecond;
    /// This, the datasources and the slowest queries are from the first vantage that has any query.
    LatencyLine total;
    /// Those with the most queries first. A server has a line for each of its vantages.
    std::vector<LatencyLine> servers;
    std::vector<LatencyLine> dataSources;
    /// The slowest first.
    std::vector<ReportedQuery> slowest;
};

}  // namespace henge
