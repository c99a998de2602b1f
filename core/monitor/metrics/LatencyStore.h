#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include "core/monitor/metrics/LatencyArchive.h"

namespace henge {

/// Query times and cache hits from every source, in bounded memory. Any thread may call; all but `revision` may wait
/// for a report that is being made.
class LatencyStore {
public:
    explicit LatencyStore(size_t maxBytesPerFeed = size_t{32} << 20);
    ~LatencyStore();

    /// Ignores a query that the feed has reported among its last 200,000, as a batch that is sent again does.
    void add(LatencyFeed feed, ReportedQuery query);
    /// Counts nothing: it only keeps the text for the same query from the emitter's metrics.
    void addText(ReportedQuery query);
    void addBucket(Millis time, Vantage vantage, std::string_view server, std::string_view dataSource,
                   const TimeBin& bin);
    void addLookups(LatencyFeed feed, Millis time, LatencyGrouping grouping, std::string_view name, int64_t numHits,
                    int64_t numMisses);
    void clear(LatencyFeed feed);

    /// Rises with every change.
    uint64_t revision() const { return revision_; }
    LatencyReport report(const LatencyRequest& request = {}) const;

private:
    struct FeedState;

    FeedState& stateOf(LatencyFeed feed) const { return *feeds_[static_cast<size_t>(feed)]; }
    LatencyFeed fullestFeed(const Interval& wanted) const;

    size_t maxBytesPerFeed_;
    mutable std::mutex mutex_;
    std::array<std::unique_ptr<FeedState>, kNumLatencyFeeds> feeds_;
    std::atomic<uint64_t> revision_ = 0;
};

}  // namespace henge
