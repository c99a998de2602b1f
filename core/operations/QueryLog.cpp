#include "core/operations/QueryLog.h"

#include <algorithm>

namespace henge {

void QueryLog::add(QueryRecord record) {
    const std::scoped_lock lock(mutex_);
    record.serial = records_.empty() ? 1 : records_.back().serial + 1;
    records_.push_back(std::move(record));
    if (records_.size() > kCapacity) records_.pop_front();
}

uint64_t QueryLog::latestSerial() const {
    const std::scoped_lock lock(mutex_);
    return records_.empty() ? 0 : records_.back().serial;
}

std::vector<QueryRecord> QueryLog::records() const {
    const std::scoped_lock lock(mutex_);
    return {records_.begin(), records_.end()};
}

LatencySummary summarizeLatency(const std::vector<QueryRecord>& records) {
    LatencySummary summary;
    std::vector<double> times;
    for (const QueryRecord& record : records) {
        if (!record.failure) {
            times.push_back(record.millis);
        } else if (record.failure->code != ErrorCode::kCancelled) {
            ++summary.numFailed;
        }
    }
    if (times.empty()) return summary;
    std::ranges::sort(times);
    const auto percentile = [&](size_t percent) { return times[(times.size() * percent + 99) / 100 - 1]; };
    summary.numSucceeded = std::ssize(times);
    summary.p50 = percentile(50);
    summary.p95 = percentile(95);
    summary.p99 = percentile(99);
    return summary;
}

}  // namespace henge
