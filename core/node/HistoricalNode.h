#pragma once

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
    /// Serves what the cache holds. Throws kIo, or kUnavailable if another process has the cache.
    explicit HistoricalNode(const NodeSettings& settings, NodeListeners listeners = {});

    LoadQueue::Ticket load(SegmentSource source);
    /// Queues a load for each segment that `findSegments` gives. If there is none, that fails in the queue.
    void loadAllAt(const Path& path);
    LoadQueue::Ticket drop(const SegmentId& id);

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
    void publish(SegmentCache::Staging& staging, const SegmentDescriptor& descriptor);

    const NodeSettings settings_;
    ReaderPool readers_;
    SegmentCache cache_;
    ServedSegments served_;
    DeepStorage storage_;
    Telemetry telemetry_;
    QueryService queries_;
    PollLog polls_;
    /// A bare file's id is known only late, so the queue cannot keep it apart from other orders for that id.
    std::mutex changeMutex_;
    LoadQueue queue_;
};

}  // namespace henge
