#pragma once

#include "core/diagnosis/QueueOrder.h"

namespace henge {

struct PlacedEntry : QueueEntry {
    /// From 1; 0 for a failed one, which is in no queue. In a cluster these three are derived.
    int64_t position = 0;
    RankedEntry::Purpose purpose = RankedEntry::Purpose::kFirstCopy;
    /// Nothing if the server does not tell how many it works on at once.
    std::optional<bool> isWorkedOn;
    /// Since it was first seen.
    Millis age = 0;

    /// "Loading", "Waiting", "Left the queue"
    std::string_view stateName() const;
    /// "first copy", "drop"
    std::string_view purposeName() const;
};

struct ServerQueue {
    enum class Basis : uint8_t { kUnknown, kObserved, kDruid };

    Name server;
    int64_t numToLoad = 0;
    int64_t numToDrop = 0;
    int64_t numFailed = 0;
    /// Nothing if some size is unknown.
    std::optional<int64_t> bytesToLoad = 0;
    /// Where these two come from.
    Basis basis = Basis::kUnknown;
    std::optional<double> bytesPerSecond;
    std::optional<Millis> timeLeft;
    /// Set if loads have waited for a minute or more, and none has finished in this time.
    std::optional<Millis> stalledFor;

    /// Where the rate comes from, or why there is none.
    std::string remark() const;
};

struct QueueReport {
    /// By server, then position, with the failed ones last.
    std::vector<PlacedEntry> entries;
    /// Those that have an entry.
    std::vector<ServerQueue> servers;
};

/// Asks nothing while the queues are empty. Sizes that the snapshot lacks are read for the queued datasources alone,
/// and only if it has no list of used segments.
QueueReport reportQueues(Inquiry& inquiry);

/// It has failed, or is back in a queue after failing. Such a load is in and out of the queue from one look to the
/// next.
bool isFailing(const QueueEntry& entry);

}  // namespace henge
