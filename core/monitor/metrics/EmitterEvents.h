#pragma once

#include <deque>
#include "core/monitor/metrics/LatencyStore.h"
#include "core/monitor/metrics/RequestLineReader.h"

namespace henge {

/// Reads what Druid's HTTP emitter posts into a store. For one thread at a time.
class EmitterEvents {
public:
    explicit EmitterEvents(LatencyStore& store) : store_(store) {}

    /// Takes an array of events, or events one after the other. Throws kMalformedJson, and then has taken none.
    /// A batch that comes again, because its reply was lost, is ignored.
    void readBatch(std::string_view batch);

    int64_t numEvents() const { return numEvents_; }
    /// Events that lack what Druid always sends, and the fault of the latest.
    int64_t numSkipped() const { return numSkipped_; }
    const std::string& lastFault() const { return lastFault_; }

private:
    void readEvent(std::string_view event);
    void readRequest(std::string_view event);

    LatencyStore& store_;
    RequestLineReader requests_;
    std::deque<size_t> recentBatches_;
    int64_t numEvents_ = 0;
    int64_t numSkipped_ = 0;
    std::string lastFault_;
};

/// Judges by `druid.service`, which operators may rename. Unset if the name does not tell.
std::optional<Vantage> vantageOfService(std::string_view service);

}  // namespace henge
