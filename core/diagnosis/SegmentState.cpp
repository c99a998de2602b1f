#include "core/diagnosis/SegmentState.h"

#include <array>

namespace henge {

namespace {

// In the order of SegmentState.
constexpr std::array<std::pair<std::string_view, std::string_view>, 7> kWords{{
    {"Unavailable", "It is in use, but no Historical serves it, so queries miss its rows."},
    {"Under-replicated", "It is served, but by fewer Historicals than its rule asks for."},
    {"Unknown", "No copy is known, but not every Historical could be asked."},
    {"Unused", "The Coordinator no longer lists it as used, and drops any copy of it."},
    {"Overshadowed", "A newer version answers for its interval."},
    {"Cold storage", "Its rule keeps it in deep storage alone."},
    {"Served", "It has the copies that it should. Its explanation tells whether queries reach it."},
}};

}  // namespace

SegmentState stateOf(const SegmentRow& row, bool knowsAllCopies) {
    using enum SegmentState;
    if (row.usage == Usage::kOvershadowed) return kOvershadowed;
    if (row.usage == Usage::kUnused) return kUnused;
    if (row.isUnavailable()) return knowsAllCopies ? kUnavailable : kUnknown;
    if (row.isUnderReplicated() && knowsAllCopies) return kUnderReplicated;
    if (!row.servers.empty()) return kServed;
    return row.numWantedCopies == 0 ? kColdStorage : kUnknown;
}

std::string_view stateName(SegmentState state) { return kWords[static_cast<size_t>(state)].first; }

std::string_view stateMeaning(SegmentState state) { return kWords[static_cast<size_t>(state)].second; }

}  // namespace henge
