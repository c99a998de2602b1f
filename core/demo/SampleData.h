#pragma once

#include <functional>
#include <stop_token>
#include <vector>

#include "core/base/Files.h"
#include "core/base/Result.h"
#include "core/model/SegmentDescriptor.h"

namespace henge {

struct SampleOptions {
    /// The data covers whole UTC days, the last of them the one before this time.
    Millis until = now();
    int numDays = 14;
    /// Of the largest table, on an ordinary weekday.
    int numRowsPerDay = 120'000;
    uint64_t seed = 1;
};

/// Writes the traffic of an invented web shop as zipped segments, in Druid's local deep storage layout:
/// - web_requests: country, device, browser, page, method, status, features (multi-value), bytes, latency_ms
/// - orders: country, channel, category, payment, coupon, items, amount, discount
/// `onSegment` gets each segment once it is whole, with the number written so far and the total. The same options
/// give the same segments and ids. Blocks for some seconds.
Result<> writeSampleData(const Path& deepStorage, const SampleOptions& options, const std::stop_token& stop,
                         const std::function<void(const SegmentDescriptor&, int numDone, int numTotal)>& onSegment);

}  // namespace henge
