#pragma once

#include "core/node/LoadQueue.h"
#include "core/node/NodeSettings.h"
#include "core/node/SegmentCache.h"
#include "core/node/SegmentFinder.h"
#include "core/node/ServedSegments.h"

namespace henge {

struct NodeListeners {
    ServedSegments::Listener onSegmentChange;
    std::function<void()> onQueueChange = [] {};
};

struct NodeAnswer {
    std::string json;
    /// Listed by the query, and not served here.
    std::vector<SegmentPiece> missing;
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

    /// Blocks. `isCancelled` is asked from any thread.
    Result<NodeAnswer> query(const Json& json, QueryDialect dialect, const std::function<bool()>& isCancelled);

    const NodeSettings& settings() const { return settings_; }
    const ReaderPool& readers() const { return readers_; }
    const ServedSegments& served() const { return served_; }
    SegmentCache& cache() { return cache_; }
    LoadQueue& queue() { return queue_; }

private:
    using Progress = std::function<void(int64_t, int64_t)>;

    void install(const SegmentSource& source, const Progress& progress);
    void publish(SegmentCache::Staging& staging, const SegmentDescriptor& descriptor);

    const NodeSettings settings_;
    ReaderPool readers_;
    SegmentCache cache_;
    ServedSegments served_;
    ThreadPool pool_;
    /// A bare file's id is known only late, so the queue cannot keep it apart from other orders for that id.
    std::mutex changeMutex_;
    LoadQueue queue_;
};

}  // namespace henge
