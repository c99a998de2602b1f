#pragma once

#include <tuple>
#include "core/monitor/SegmentLedger.h"

namespace henge {

/// The queues' entries with their history. A failing load is in Druid's queue only while it is being tried, so one that
/// leaves without being served is remembered, and listed as failed until it comes back or no longer matters.
class QueueLedger {
public:
    static constexpr size_t kMaxRemembered = 1000;
    /// A server's list may tell of a load this much later than the Coordinator's queue does.
    static constexpr Millis kGrace = 3 * kSecond;
    static constexpr Millis kMemory = 30 * kMinute;

    /// Takes every server's queue.
    void setQueued(std::vector<QueueEntry> entries, const ClusterSnapshot& snapshot, const SegmentLedger& segments,
                   Millis time);
    void noteFailure(const LoadFailureLearned& failure, Millis time);
    void noteServed(Name server, const SegmentId& segment);

    /// By server, with the sizes that `segments` knows.
    std::vector<QueueEntry> entries(const SegmentLedger& segments, Millis time) const;

private:
    struct Departed {
        QueueEntry entry;
        Millis leftAt = 0;
        /// In the whole cluster, when it left.
        size_t numCopies = 0;
    };

    std::vector<QueueEntry> queued_;
    std::map<std::pair<SegmentId, Name>, Departed> departed_;
};

}  // namespace henge
