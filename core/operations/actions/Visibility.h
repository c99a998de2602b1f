#pragma once

#include <map>
#include <set>
#include "core/model/ClusterSnapshot.h"
#include "core/model/Timeline.h"

namespace henge {

/// Which of some segments answer queries, and for how long a time. They may be of several datasources.
class Visibility {
public:
    /// In any order; of two with one id, either counts.
    explicit Visibility(std::vector<SegmentSummary> segments,
                        IncompleteVersions incomplete = IncompleteVersions::kHidden);

    Visibility with(const std::vector<SegmentSummary>& more) const;
    /// `ids` must be sorted.
    Visibility without(const std::vector<SegmentId>& ids) const;

    bool answers(const SegmentId& id) const { return visibleMillis(id) > 0; }

    /// Higher versions answer for all of its interval. It need not be one of these segments.
    bool overshadows(const SegmentId& id) const;

    /// Sorted: those of both that answer for less time in `other` than here. Tombstones hold no data, so never count.
    std::vector<SegmentId> recedingIn(const Visibility& other) const;

private:
    struct Stretch {
        Interval interval;
        Name version;
    };

    /// -1 if it is not one of these.
    Millis visibleMillis(const SegmentId& id) const;

    IncompleteVersions incomplete_;
    std::vector<SegmentSummary> segments_;
    std::vector<Millis> visibleMillis_;
    /// In order of time.
    std::map<Name, std::vector<Stretch>> stretches_;
};

/// The rows of the datasources of `ids` that some server is known to hold.
std::vector<const SegmentRow*> servedRowsBeside(const ClusterSnapshot& snapshot, const std::vector<SegmentId>& ids);
std::vector<SegmentSummary> servedBeside(const ClusterSnapshot& snapshot, const std::vector<SegmentId>& ids);

/// Of sorted lists.
std::vector<SegmentId> unionOf(const std::vector<SegmentId>& left, const std::vector<SegmentId>& right);

}  // namespace henge
