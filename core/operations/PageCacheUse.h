#pragma once

#include <functional>
#include <span>
#include "core/node/PageCache.h"
#include "core/operations/EmbeddedConnection.h"

namespace henge {

// What the kernel keeps in RAM of the embedded node's segments. Everything here blocks, and any thread may call.

/// The latest measure of every segment of one snapshot.
struct ResidencySurvey {
    std::shared_ptr<const ClusterSnapshot> snapshot = std::make_shared<ClusterSnapshot>();
    /// By position in the snapshot's table. Nothing if it has not been measured, or could not be.
    std::vector<std::optional<Residency>> bySegment;
    /// Of those that have been measured.
    Residency total;
    int64_t numMeasured = 0;
    /// Where the round goes on.
    size_t next = 0;
    /// How many the round has to visit before each has been seen since the last great change.
    size_t numOverdue = 0;
};

/// Measures `watched`, and then the others in turn for up to `maxMillis`, so that its cost does not grow with the
/// cache. The rest keep their measures from `before`.
ResidencySurvey continueSurvey(EmbeddedConnection& node, const ResidencySurvey& before,
                               std::span<const SegmentId> watched, double maxMillis);

Result<Residency> measureSegment(EmbeddedConnection& node, const SegmentId& id);
Result<std::vector<ColumnResidency>> measureColumns(EmbeddedConnection& node, const SegmentId& id);

enum class PageCacheChange : uint8_t { kWarm, kEvict };

struct PageCacheOutcome {
    /// Those that it got to, leaving out any that were dropped meanwhile.
    int64_t numSegments = 0;
    /// Theirs, as read back.
    Residency residency;
    /// "Evicted 3 segments: 0 B of 12.0 MiB in RAM."
    std::string text;
};

/// If it is stopped, the outcome covers what was done. `progress` gets the number of segments done.
Result<PageCacheOutcome> changePageCache(
    EmbeddedConnection& node, PageCacheChange change, std::span<const SegmentId> ids, const std::stop_token& stop,
    const std::function<void(int64_t)>& progress = [](int64_t) {});

struct TimedQuery {
    SegmentId segment;
    Millis startedAt = 0;
    /// Just before the query.
    Residency residency;
    double millis = 0;
    QueryReads reads;
};

/// Times a query over one segment: a topN on its first dimension that sums its metrics. It is the same each time.
Result<TimedQuery> timeSegment(EmbeddedConnection& node, const SegmentId& id, const std::stop_token& stop);

}  // namespace henge
