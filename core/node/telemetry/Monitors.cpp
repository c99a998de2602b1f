#include "core/node/telemetry/Monitors.h"

#include <absl/strings/str_join.h>

#include "core/base/Log.h"
#include "core/base/NestedProperties.h"
#include "core/node/NodeSettings.h"
#include "core/node/ServedSegments.h"

namespace henge {

Monitors::Monitors(const NodeSettings& settings, const ServedSegments& served)
    : settings_(settings),
      served_(served),
      period_(settings.properties.periodOr("druid.monitoring.emissionPeriod", kMinute)) {
    if (period_ == 0) fail(ErrorCode::kInvalidInput, "druid.monitoring.emissionPeriod must be longer than 0.");
    const std::map<std::string, decltype(chosen_)::value_type> known{
        {"HistoricalMetricsMonitor", &Monitors::emitSegments},
        {"QueryCountStatsMonitor", &Monitors::emitQueryCounts},
        {"ServiceStatusMonitor", &Monitors::emitHeartbeat}};
    std::vector<std::string> lacking;
    for (const std::string& className : readNames(settings.properties, "druid.monitoring.monitors")) {
        // Their packages have changed between releases.
        const std::string name = className.substr(className.rfind('.') + 1);
        if (!known.contains(name)) {
            lacking.push_back(name);
        } else if (std::ranges::count(chosen_, known.at(name)) == 0) {
            chosen_.push_back(known.at(name));
        }
    }
    if (!lacking.empty())
        logWarning("Henge lacks these of druid.monitoring.monitors, and leaves them out: {}.",
                   absl::StrJoin(lacking, ", "));
}

void Monitors::countQuery(const std::optional<Error>& failure) {
    if (!failure) {
        ++numSucceeded_;
        return;
    }
    switch (failure->code) {
        case ErrorCode::kTimeout: ++numTimedOut_; break;
        // Druid counts here what the caller brought about.
        case ErrorCode::kCancelled:
        case ErrorCode::kInvalidContext:
        case ErrorCode::kOverBudget: ++numInterrupted_; break;
        default: ++numFailed_;
    }
}

void Monitors::emitTo(ServiceEmitter& emitter) {
    for (const auto monitor : chosen_) (this->*monitor)(emitter);
}

void Monitors::emitSegments(ServiceEmitter& emitter) {
    struct Usage {
        int64_t numSegments = 0;
        int64_t numBytes = 0;
        std::optional<int64_t> numBytesToDelete;
    };
    std::map<std::string_view, Usage> usages;
    const auto add = [&](const SegmentSummary& segment) -> Usage& {
        Usage& usage = usages[segment.id.dataSource.str()];
        ++usage.numSegments;
        usage.numBytes += segment.numBytes;
        return usage;
    };
    for (const SegmentChange& change : served_.listAll().changes) add(change.segment.summary());
    for (const SegmentSummary& segment : served_.unannounced()) {
        std::optional<int64_t>& numBytesToDelete = add(segment).numBytesToDelete;
        numBytesToDelete = numBytesToDelete.value_or(0) + segment.numBytes;
    }

    int64_t maxBytes = 0;
    for (const CacheLocation& location : settings_.locations) maxBytes += location.maxBytes;
    maxBytes = settings_.maxServerBytes.value_or(maxBytes);
    const Millis time = now();
    emitter.metric("segment/max", maxBytes, time);
    for (const auto& [dataSource, usage] : usages) {
        const ServiceEmitter::Dimensions dimensions(
            {{"dataSource", dataSource}, {"tier", settings_.tier}, {"priority", std::to_string(settings_.priority)}});
        const double share = maxBytes > 0 ? static_cast<double>(usage.numBytes) / static_cast<double>(maxBytes) : 0;
        emitter.metric("segment/used", usage.numBytes, time, dimensions);
        emitter.metric("segment/usedPercent", share, time, dimensions);
        emitter.metric("segment/count", usage.numSegments, time, dimensions);
        if (usage.numBytesToDelete) emitter.metric("segment/pendingDelete", *usage.numBytesToDelete, time, dimensions);
    }
}

void Monitors::emitQueryCounts(ServiceEmitter& emitter) {
    const Millis time = now();
    int64_t total = 0;
    for (const auto& [name, counter] :
         {std::pair("query/success/count", &numSucceeded_), std::pair("query/failed/count", &numFailed_),
          std::pair("query/interrupted/count", &numInterrupted_), std::pair("query/timeout/count", &numTimedOut_)}) {
        const int64_t count = counter->exchange(0);
        emitter.metric(name, count, time);
        total += count;
    }
    emitter.metric("query/count", total, time);
}

void Monitors::emitHeartbeat(ServiceEmitter& emitter) { emitter.metric("service/heartbeat", 1, now()); }

}  // namespace henge
