#pragma once

#include <optional>
#include <string>
#include <vector>
#include "core/base/Json.h"
#include "core/base/Result.h"
#include "core/base/Time.h"
#include "core/base/WorkMeter.h"
#include "core/model/QueryProfile.h"

namespace henge {

/// What became of one query.
struct QueryReport {
    /// As it came, with the "queryId" in its context that it ran under. Null if it could not be parsed.
    Json query;
    /// Empty for the console's own.
    std::string remoteAddress;
    Millis startedAt = 0;
    double millis = 0;
    int64_t cpuMicros = 0;
    /// Of the answer; -1 if there is none.
    int64_t numBytes = -1;
    /// Those that it worked on.
    std::vector<SegmentTiming> segments;
    QueryReads reads;
    std::optional<Error> failure;
};

}  // namespace henge
