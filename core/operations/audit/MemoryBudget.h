#pragma once

#include <stop_token>
#include "core/base/Result.h"
#include "core/model/ClusterSnapshot.h"

namespace henge {

class Connection;

/// The limits of one process's JVM, from its /status.
struct JvmLimits {
    std::optional<int64_t> heapBytes;
    std::optional<int64_t> directBytes;
    /// Why one is missing.
    std::string problem;
    Millis askedAt = 0;
    /// The process that told.
    int64_t startedAt = 0;
    /// Its machine's, which only Henge's node tells here; otherwise 0.
    int64_t ramBytes = 0;
};

/// The limits of a cluster's Historicals, gathered a few at a time. They hold until a process restarts.
class JvmSurvey {
public:
    /// The most that one step asks.
    static constexpr size_t kStepSize = 10;

    /// Null if it has not been asked.
    const JvmLimits* find(const Server& server) const;
    /// Those that the next step would ask.
    std::vector<const Server*> due(const ClusterSnapshot& snapshot) const;
    /// Blocks.
    Result<JvmSurvey> step(Connection& connection, const std::stop_token& stop) const;

private:
    std::map<Name, JvmLimits> limits_;
};

/// A Historical maps its segments, and they stay in whatever RAM its JVM leaves. What is unknown is left out.
struct MemoryBudget {
    std::optional<int64_t> servedBytes;
    std::optional<int64_t> heapBytes;
    std::optional<int64_t> directBytes;
    std::optional<int64_t> ramBytes;

    /// The RAM that would hold all that it serves.
    std::optional<int64_t> neededBytes() const;
    /// What is left for segments; negative if the JVM's limits alone exceed the RAM.
    std::optional<int64_t> roomBytes() const;
};

}  // namespace henge
