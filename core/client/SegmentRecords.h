#pragma once

#include <optional>
#include <set>
#include "core/model/SegmentDescriptor.h"
#include "core/net/HttpClient.h"

namespace henge {

inline const SegmentId& idOf(const SegmentSummary& segment) { return segment.id; }
inline const SegmentId& idOf(const SegmentDescriptor& segment) { return segment.id(); }

/// Null if `sorted`, which is by id, lacks it.
template <class Segment>
const Segment* findRecord(const std::vector<Segment>& sorted, const SegmentId& id) {
    const auto found = std::ranges::partition_point(sorted, [&](const Segment& each) { return idOf(each) < id; });
    return found != sorted.end() && idOf(*found) == id ? &*found : nullptr;
}

/// Reads segments' records from where they are kept. The Coordinator's other lists come from its memory, which
/// is up to a minute old, and so cannot show what an action has just done.
/// Every call blocks, throws a Failure, changes nothing, and gives its segments sorted by id.
class SegmentRecords {
public:
    SegmentRecords(std::shared_ptr<const HttpRoute> route, std::stop_token stop)
        : stop_(std::move(stop)), http_(std::move(route)) {}

    // `Segment` is SegmentSummary, or SegmentDescriptor at twenty times the memory.

    /// Those that overlap any of `intervals`.
    template <class Segment = SegmentSummary>
    std::vector<Segment> used(const std::string& coordinatorUrl, Name dataSource,
                              const std::vector<Interval>& intervals);

    /// Those wholly inside `interval`. Nothing if this release cannot list them.
    template <class Segment = SegmentSummary>
    std::optional<std::vector<Segment>> unused(const std::string& coordinatorUrl, Name dataSource,
                                               const Interval& interval);

    /// Those of `ids` that a Historical's own feed lists.
    std::vector<SegmentDescriptor> served(const std::string& url, const std::set<SegmentId>& ids);

private:
    /// False for a 404.
    bool readList(HttpRequest request, const std::function<void(const Json&)>& visit);

    std::stop_token stop_;
    HttpClient http_;
};

}  // namespace henge
