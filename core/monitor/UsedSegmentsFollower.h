#pragma once

#include "core/monitor/WatchContext.h"

namespace henge {

/// Reads the Coordinator's list of used segments again and again, the more seldom the longer it is.
class UsedSegmentsFollower {
public:
    UsedSegmentsFollower(const WatchContext& context, std::optional<Name> dataSource);

    /// The leading Coordinator's URL, or why there is none.
    void setCoordinator(const Result<std::string>& url);

    /// The same, but it does not wait for its turn.
    void reread(const Result<std::string>& url);

    /// How long to wait after a read of `numSegments` that took `duration`.
    static Millis pauseAfter(size_t numSegments, Millis duration);

private:
    void read(const std::string& url);

    const WatchContext& context_;
    std::optional<Name> dataSource_;
    /// One of its own, so that parsing a long list never delays a change.
    DruidClient druid_;
    std::optional<Subscriptions> reading_;
    /// A change of leader does not bring the next read forward.
    Millis pause_ = 0;
    Stopwatch sinceLastList_;
    Millis lastDuration_ = 0;
};

}  // namespace henge
