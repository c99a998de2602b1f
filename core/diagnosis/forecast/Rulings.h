#pragma once

#include <deque>
#include <set>
#include "core/diagnosis/RuleChain.h"
#include "core/model/SegmentTable.h"

namespace henge {

/// The time from which a rule's period reaches back to `time`.
Millis after(Millis time, const Period& period);

/// The rule that decides each segment's fate, as time passes from `now` to `date`. A segment that a drop rule catches
/// on the way stays unused. The book must outlive it.
class Rulings {
public:
    /// `rows` are sorted by id.
    Rulings(const std::vector<const SegmentRow*>& rows, const RuleBook& book, Millis now, Millis date);

    /// Null if none matches, or if the segment is unused, overshadowed or of unknown usage.
    const PlacedRule* of(size_t row) const { return rules_[row]; }

    /// The balancer moves nothing of a datasource that has a broadcast rule, even one that does not win.
    bool isPinned(Name dataSource) const { return pinned_.contains(dataSource); }

private:
    std::deque<RuleChain> chains_;
    std::vector<const PlacedRule*> rules_;
    std::set<Name> pinned_;
};

}  // namespace henge
