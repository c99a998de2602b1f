#pragma once

#include "core/diagnosis/Doctor.h"

namespace henge {

/// Gathers causes into one finding for each kind and place, and counts the segments behind each.
class FindingList {
public:
    struct Entry {
        Finding finding;
        std::vector<SegmentId> otherExamples;
        const SegmentRow* lastCounted = nullptr;
    };

    /// A cause that was added before keeps its words and gets the graver severity. The entry's address holds.
    Entry& add(const Cause& cause, Finding::Severity severity);

    /// Rows must come in order of id. A missing one makes a warning a problem, and `cause` the finding's words if it
    /// is the first.
    static void count(Entry& entry, const Cause& cause, const SegmentRow& row, bool isMissing);

    /// The most harmful first.
    std::vector<Finding> finish();

private:
    std::map<std::pair<CauseKind, Name>, Entry> entries_;
};

}  // namespace henge
