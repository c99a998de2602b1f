#pragma once

#include <array>
#include <stop_token>
#include "core/base/Files.h"
#include "core/base/Result.h"
#include "core/monitor/history/Journal.h"

namespace henge {

/// The chart has a line for each, and the list can be narrowed to one.
enum class EventGroup : uint8_t { kLoads, kDrops, kMoves, kFailures, kServers, kSettings };
inline constexpr size_t kNumEventGroups = 6;

EventGroup groupOf(JournalEntry::Kind kind);

struct JournalFilter {
    /// Every word must occur in an entry's kind, segment, server, role, subject or detail, in upper or lower case.
    std::string words;
    std::optional<EventGroup> group;
    /// If too many match, those around this moment are listed, and otherwise the latest.
    std::optional<Millis> around;

    bool operator==(const JournalFilter&) const = default;
};

/// What matches a filter in a history. It is a value, so a worker can bring a copy up to date.
struct JournalSearch {
    static constexpr size_t kMaxListed = 5000;
    static constexpr size_t kMaxBuckets = 120;

    JournalFilter filter;
    std::vector<Interval> watchedTimes;
    int64_t numBytes = 0;
    int64_t numEntries = 0;
    int64_t numMatches = 0;
    /// Oldest first.
    std::deque<JournalEntry> listed;
    /// All matches by group, under the start of their bucket.
    std::map<Millis, std::array<int64_t, kNumEventGroups>> counts;
    Millis bucketLength = kSecond;
    int64_t position = 0;

    /// Reads only what was added since the last call. Blocks. After a failure, the search is to be thrown away.
    Result<> update(const Path& history, const std::stop_token& stop);
};

}  // namespace henge
