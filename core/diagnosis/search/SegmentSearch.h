#pragma once

#include <functional>
#include <mutex>
#include <span>
#include <stop_token>
#include "core/diagnosis/SegmentState.h"
#include "core/model/ClusterSnapshot.h"

namespace henge {

/// Narrows a search exactly, where the words of a filter match any part of a name.
struct SegmentScope {
    std::optional<Name> dataSource;
    /// Empty for the segments that no server has.
    std::optional<Name> server;
    std::optional<Name> version;
    std::optional<SegmentState> state;
    /// Those that overlap it.
    std::optional<Interval> interval;

    bool contains(const SegmentRow& row, SegmentState rowState) const;
    bool operator==(const SegmentScope&) const = default;
};

enum class SegmentField : uint8_t { kDataSource, kInterval, kPartition, kState, kSize, kServers, kQueue, kVersion };

struct SegmentTally {
    /// What its segments share; empty for those that no server has.
    Name label;
    SegmentScope scope;
    Holding segments;
    int64_t numUnavailable = 0;
    int64_t numUnderReplicated = 0;
};

/// Filters, sorts and groups the segments of one snapshot. Segments are known by their position in its table. Any
/// thread may call, and the searches take tens of milliseconds for a million.
class SegmentSearch {
public:
    explicit SegmentSearch(std::shared_ptr<const ClusterSnapshot> snapshot, SegmentScope scope = {});

    const ClusterSnapshot& snapshot() const { return *snapshot_; }
    SegmentState stateOf(const SegmentRow& row) const { return henge::stateOf(row, knowsAllCopies_); }
    std::span<const QueueEntry* const> queuedFor(const SegmentId& id) const;

    using Visitor = std::function<void(const SegmentRow& row, int position, SegmentState state, bool isQueued)>;
    /// In the order of ids. `filter` is as for SegmentFilter.
    void forEach(std::string_view filter, const std::stop_token& stop, const Visitor& visit) const;

    /// Ties stay in the order of ids.
    std::vector<int> find(std::string_view filter, std::optional<SegmentField> sortBy, bool isDescending,
                          const std::stop_token& stop) const;

    /// By datasource, state, server or version. A segment counts under each of its servers.
    std::vector<SegmentTally> group(std::string_view filter, SegmentField by, const std::stop_token& stop) const;

private:
    const std::vector<const QueueEntry*>& queueById() const;
    template <class Visit>
    void scan(size_t firstChunk, size_t endChunk, std::string_view filter, const std::stop_token& stop,
              const Visit& visit) const;

    const std::shared_ptr<const ClusterSnapshot> snapshot_;
    const SegmentScope scope_;
    const bool knowsAllCopies_;
    mutable std::once_flag queueSorted_;
    mutable std::vector<const QueueEntry*> queueById_;
};

/// For each row of `earlier`: its position in `later`, or -1.
std::vector<int> matchRows(const SegmentTable& earlier, const SegmentTable& later);

}  // namespace henge
