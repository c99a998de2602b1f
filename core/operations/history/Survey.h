#pragma once

#include <map>
#include "core/operations/Connection.h"

namespace henge {

enum class SurveyDepth : uint8_t {
    /// For a window that is open all day: what the overview asks anyway, and more only while something is wrong.
    kLight,
    /// For a recording: all that an explanation of any segment needs, where its datasource is small enough.
    kThorough,
};

/// Asks a cluster now what explain and the doctor may want to know later. The answers land in `connection.evidence()`.
class Survey {
public:
    /// Above these sizes, the calls that list a datasource's segments, and the doctor's, are too heavy to repeat.
    static constexpr int64_t kLargestDataSource = 5000;
    static constexpr size_t kLargestLightCluster = 100'000;

    Survey(Connection& connection, SurveyDepth depth) : connection_(connection), depth_(depth) {}

    /// Blocks for a round of questions if one is due: regularly, and soon after servers come or go.
    void poll(const std::stop_token& stop);

private:
    struct Visit {
        Millis time = 0;
        Holding copies;
    };

    void askRound(const ClusterSnapshot& snapshot, Millis maxAge, const std::stop_token& stop);
    /// Those that have changed or were not asked about lately, the longest waiting first.
    std::vector<Name> dueDataSources(const ClusterSnapshot& snapshot, const std::vector<SegmentId>& troubled);

    Connection& connection_;
    SurveyDepth depth_;
    std::optional<Stopwatch> sinceRound_;
    double roundMillis_ = 0;
    std::vector<std::pair<Name, bool>> servers_;
    std::map<Name, Visit> visits_;
};

}  // namespace henge
