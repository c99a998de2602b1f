#pragma once

#include <optional>
#include <set>
#include "core/model/SegmentDescriptor.h"
#include "core/net/HttpClient.h"

namespace henge {

/// Reads segments' whole records from where they are kept. The Coordinator's other lists come from its memory, which
/// is up to a minute old, and so cannot show what an action has just done.
/// Every call blocks, throws a Failure, changes nothing, and gives its segments sorted by id.
class SegmentRecords {
public:
    explicit SegmentRecords(std::stop_token stop) : stop_(std::move(stop)) {}

    /// Those that overlap any of `intervals`.
    std::vector<SegmentDescriptor> used(const std::string& coordinatorUrl, Name dataSource,
                                        const std::vector<Interval>& intervals);

    /// Those wholly inside `interval`. Nothing if this release cannot list them.
    std::optional<std::vector<SegmentDescriptor>> unused(const std::string& coordinatorUrl, Name dataSource,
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
