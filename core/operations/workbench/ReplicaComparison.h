#pragma once

#include <functional>
#include "core/operations/Connection.h"

namespace henge {

/// One segment's answer from each Historical that serves it.
struct SegmentReplicas {
    /// The worst first.
    enum class Verdict : uint8_t { kDiffers, kFailed, kAgrees, kOneCopy };

    struct Copy {
        Name server;
        double millis = 0;
        int64_t numRows = 0;
        /// Empty if it answered.
        std::string failure;
        /// Its answer is not the one that most copies give. Of two that differ, both are odd.
        bool isOdd = false;
    };

    SegmentId id;
    std::vector<Copy> copies;
    /// The first one found, with both servers.
    std::string difference;

    Verdict verdict() const;
    /// The difference, or else the first failure.
    std::string detail() const;
};

/// "Differs", "One copy"
std::string_view verdictName(SegmentReplicas::Verdict verdict);

struct ServerReplicas {
    Name name;
    int64_t numAnswered = 0;
    int64_t numOdd = 0;
    int64_t numFailed = 0;
    /// Of those that it answered.
    double medianMillis = 0;
    double longestMillis = 0;
};

struct ReplicaComparison {
    static constexpr size_t kMaxSegments = 500;

    /// By verdict, and then the newest first.
    std::vector<SegmentReplicas> segments;
    std::vector<ServerReplicas> servers;
    /// The served segments that the query covers. Beyond kMaxSegments, the newest are asked.
    int64_t numCovered = 0;

    int64_t count(SegmentReplicas::Verdict verdict) const;
    /// A sentence or two.
    std::string summary() const;
};

/// Runs a typed query on each copy of each segment that it covers, past Druid's caches and four at a time. For SQL it
/// runs the native query that a Broker plans. `progress` gets the segments done and the total, from any thread. Blocks.
Result<ReplicaComparison> compareReplicas(Connection& connection, const std::string& text, const std::stop_token& stop,
                                          const std::function<void(size_t, size_t)>& progress = {});

}  // namespace henge
