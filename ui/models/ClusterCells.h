#pragma once

#include "core/diagnosis/SegmentState.h"
#include "core/model/ClusterSnapshot.h"
#include "ui/base/Subject.h"
#include "ui/models/Cell.h"

namespace henge {

// How the cluster's things read, wherever they show.

Cell segmentStateCell(SegmentState state);
Cell serverStateCell(const ServerState& server, bool isDraining = false);
/// "Coordinator (leader)", "Historical (here)"
QString roleText(const ServerState& server, bool isThisMachine);
Cell queueStageCell(const QueueEntry& entry);

/// "orders · 2024-01-31 · #2": what tells neighbours apart, which an id cut in the middle would hide.
Cell segmentCell(const SegmentId& id);

/// As `segmentCell`, or the text itself for a file or a server.
Cell subjectCell(const std::optional<SegmentId>& segment, const std::string& text);

/// What the Historicals hold together, and may hold.
struct DiskUse {
    Holding copies;
    int64_t maxBytes = 0;
    int64_t numHistoricals = 0;
};

DiskUse diskUseOf(const ClusterSnapshot& snapshot);

/// "12% of 10.0 GiB"
QString fillText(int64_t numBytes, int64_t maxBytes);

struct QueueCounts {
    int64_t numToLoad = 0;
    int64_t numToDrop = 0;
    int64_t numFailed = 0;

    void add(const QueueEntry& entry);
    /// "3 to load, 1 failed"; empty if there is nothing.
    QString text() const;
};

QueueCounts countQueue(const ClusterSnapshot& snapshot);

}  // namespace henge
