#pragma once

#include <atomic>
#include <optional>

#include "core/base/Result.h"
#include "core/node/telemetry/ServiceEmitter.h"

namespace henge {

class ServedSegments;
struct NodeSettings;

/// Those of druid.monitoring.monitors that this node has.
class Monitors {
public:
    /// Both must outlive this. It warns of monitors that Henge lacks, and throws kInvalidInput for a wrong setting.
    Monitors(const NodeSettings& settings, const ServedSegments& served);

    Millis period() const { return period_; }

    /// Any thread may call.
    void countQuery(const std::optional<Error>& failure);

    void emitTo(ServiceEmitter& emitter);

private:
    void emitSegments(ServiceEmitter& emitter);
    void emitQueryCounts(ServiceEmitter& emitter);
    void emitHeartbeat(ServiceEmitter& emitter);

    const NodeSettings& settings_;
    const ServedSegments& served_;
    Millis period_;
    std::vector<void (Monitors::*)(ServiceEmitter&)> chosen_;
    std::atomic<int64_t> numSucceeded_ = 0;
    std::atomic<int64_t> numFailed_ = 0;
    std::atomic<int64_t> numInterrupted_ = 0;
    std::atomic<int64_t> numTimedOut_ = 0;
};

}  // namespace henge
