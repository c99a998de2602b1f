#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <map>
#include <stop_token>

#include "core/model/Timeline.h"
#include "core/node/CachedSegment.h"
#include "core/query/Query.h"

namespace henge {

struct SegmentChange {
    SegmentAction action;
    SegmentDescriptor segment;
};

/// A place in the history of changes. The hash is the time of that change, so it differs after a restart.
struct ChangeCounter {
    int64_t counter = 0;
    int64_t hash = 0;
};

struct ChangesSince {
    /// Empty if the caller's counter is of no use, and it must start again.
    std::optional<ChangeCounter> latest;
    std::vector<SegmentChange> changes;
};

/// The segments that a query reads, pinned.
struct ResolvedSegments {
    bool isDataSourceKnown = false;
    std::vector<SegmentSlice> slices;
    std::vector<SegmentPiece> missing;
};

/// What a node serves, and the recent changes to that. Any thread may call.
class ServedSegments {
public:
    using Listener = std::function<void(const SegmentChange&)>;

    /// `listener` hears of each change in order, under a lock, so it must not call back.
    explicit ServedSegments(const std::vector<std::shared_ptr<CachedSegment>>& segments, Listener listener = {});

    void add(const std::shared_ptr<CachedSegment>& segment);
    /// An unannounced segment is in no list, but still answers queries. Both give the segment, or null.
    std::shared_ptr<CachedSegment> setAnnounced(const SegmentId& id, bool isAnnounced);
    std::shared_ptr<CachedSegment> remove(const SegmentId& id);

    /// Null unless it is announced.
    std::shared_ptr<CachedSegment> find(const SegmentId& id) const;
    /// All as loads, with the counter that they are true for.
    ChangesSince listAll() const;
    /// Waits for a change if there is none. No changes then means that the time ran out.
    ChangesSince changesSince(ChangeCounter since, Millis timeout, const std::stop_token& stop = {}) const;
    /// Those that are waiting out the delay of their drop.
    std::vector<SegmentSummary> unannounced() const;

    ResolvedSegments resolve(const QueryScope& scope, IncompleteVersions incomplete) const;
    /// The segment that answers for a datasource's latest time; null if there is none.
    std::shared_ptr<CachedSegment> newest(std::string_view dataSource) const;

private:
    static constexpr size_t kMaxChangesKept = 1000;

    /// A Broker names a segment by its version and partition and a part of its interval, so this order finds it.
    using Key = std::tuple<std::string_view, int32_t, Interval>;
    struct Entry {
        std::shared_ptr<CachedSegment> segment;
        bool isAnnounced = true;
    };
    struct Index;
    struct DataSource {
        std::map<Key, Entry> segments;
        /// For queries by interval. Made on demand, and discarded by any change.
        std::shared_ptr<Index> index;
    };

    static Key keyOf(const SegmentId& id) { return {id.version.str(), id.partition, id.interval}; }
    static std::shared_ptr<CachedSegment> holderOf(const DataSource& dataSource, const SegmentPiece& piece);
    void insert(const std::shared_ptr<CachedSegment>& segment);
    Entry* entryOf(const SegmentId& id) const;
    std::shared_ptr<const Index> indexOf(std::string_view dataSource) const;
    ResolvedSegments resolve(std::string_view dataSource, const std::vector<SegmentPiece>& pieces) const;
    void record(SegmentAction action, const SegmentDescriptor& segment);

    const Listener listener_;
    mutable std::mutex mutex_;
    mutable std::condition_variable_any changed_;
    mutable std::map<std::string_view, DataSource> dataSources_;
    int64_t counter_ = 0;
    /// The latest changes, and the hashes from before the first to after the last.
    std::deque<SegmentChange> changes_;
    std::deque<int64_t> hashes_{now()};
};

SegmentSlice sliceOf(const std::shared_ptr<CachedSegment>& segment, const Interval& interval);

}  // namespace henge
