#pragma once

#include <atomic>
#include "core/base/EventLoop.h"
#include "core/node/LoadQueue.h"
#include "core/node/NodeSettings.h"
#include "core/node/PollLog.h"
#include "core/node/SegmentCache.h"
#include "core/node/SegmentFinder.h"
#include "core/node/ServedSegments.h"
#include "core/node/query/QueryService.h"
#include "core/node/storage/DeepStorage.h"
#include "core/node/telemetry/Telemetry.h"

namespace henge {

struct NodeListeners {
    ServedSegments::Listener onSegmentChange;
    std::function<void()> onQueueChange = [] {};
};

/// A Historical without its port: a segment cache, a load queue, and the engine. Any thread may call.
class HistoricalNode {
public:
    /// Serves what the cache holds. Throws kIo, kInvalidInput for a setting, or kUnavailable if another process has
    /// the cache.
    explicit HistoricalNode(NodeSettings settings, NodeListeners listeners = {});
    /// Ends the drops that are waiting out their delay.
    ~HistoricalNode();

    LoadQueue::Ticket load(SegmentSource source);
    /// Queues a load for each segment that `findSegments` gives. If there is none, that fails in the queue.
    void loadAllAt(const Path& path);
    /// Its ticket ends once the segment is unannounced. The files go after the drop delay, unless a load comes first.
    LoadQueue::Ticket drop(const SegmentId& id);

    /// Whether a cluster knows of this node. Its membership sets that.
    bool isAnnounced() const { return isAnnounced_; }
    void setAnnounced(bool isAnnounced) { isAnnounced_ = isAnnounced; }

    const NodeSettings& settings() const { return settings_; }
    const ReaderPool& readers() const { return readers_; }
    const ServedSegments& served() const { return served_; }
    SegmentCache& cache() { return cache_; }
    LoadQueue& queue() { return queue_; }
    QueryService& queries() { return queries_; }
    PollLog& polls() { return polls_; }

private:
    using Progress = std::function<void(int64_t, int64_t)>;

    void install(const SegmentSource& source, const Progress& progress);
    bool serveIfCached(const SegmentDescriptor& descriptor);
    void publish(SegmentCache::Staging& staging, const SegmentDescriptor& descriptor);
    /// Needs `changeMutex_`. False if the node does not hold the segment.
    bool keepIfHeld(const SegmentId& id);
    void retire(const SegmentId& id);
    void endDrop(const SegmentId& id, uint64_t serial);

    const NodeSettings settings_;
    ReaderPool readers_;
    SegmentCache cache_;
    ServedSegments served_;
    DeepStorage storage_;
    Telemetry telemetry_;
    QueryService queries_;
    PollLog polls_;
    std::atomic<bool> isAnnounced_ = false;

    /// The queue keeps orders for one id apart, but not from a drop's end, nor from a bare file whose id is known late.
    std::mutex changeMutex_;
    /// A drop that was cancelled and ordered again has a new serial, and so its whole delay.
    std::map<SegmentId, uint64_t> pendingDrops_;
    uint64_t numDrops_ = 0;
    EventLoop dropTimer_;
    LoadQueue queue_;
};

}  // namespace henge
