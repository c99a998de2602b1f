#pragma once

#include <vector>
#include "core/base/Files.h"
#include "core/base/Result.h"
#include "core/monitor/metrics/ReportedQuery.h"

namespace henge {

inline constexpr const char* kDefaultReceiverAddress = "127.0.0.1:18095";

struct LatencySource {
    LatencyFeed feed = LatencyFeed::kRequestLog;
    /// An absolute path, a URL, or the "host:port" to listen on.
    std::string place;

    bool operator==(const LatencySource&) const = default;
};

/// Checks and completes what a person typed: a bare port is on loopback, and a bare "host:port" serves /metrics.
Result<LatencySource> parseLatencySource(LatencyFeed feed, std::string_view typed);

/// The lines of runtime.properties that send Druid's metrics to a receiver too. `presentEmitters` is the present value
/// of druid.emitter, or the list that it composes; where it is empty, the lines mark the place.
std::string emitterSettingsFor(const LatencySource& receiver, std::string_view presentEmitters);

// One file remembers the sources of every cluster.
Result<std::vector<LatencySource>> loadLatencySources(const Path& file, const std::string& cluster);
Result<> saveLatencySources(const Path& file, const std::string& cluster, const std::vector<LatencySource>& sources);

}  // namespace henge
