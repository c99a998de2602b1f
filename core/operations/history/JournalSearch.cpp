#include "core/operations/history/JournalSearch.h"

#include <absl/strings/ascii.h>
#include "core/base/Text.h"
#include "core/monitor/history/HistoryReader.h"

namespace henge {

namespace {

/// Each is a multiple of the one before, so that counts can be merged.
constexpr std::array kBucketLengths{kSecond,     5 * kSecond,  10 * kSecond, 30 * kSecond, kMinute,
                                    5 * kMinute, 10 * kMinute, 30 * kMinute, kHour,        6 * kHour,
                                    kDay,        7 * kDay,     364 * kDay};

bool hasWords(const JournalEntry& entry, const std::vector<std::string_view>& words) {
    if (words.empty()) return true;
    std::string text = fmt::format("{} {} {} {} {}", kindName(entry.kind), entry.server.str(),
                                   entry.segment ? entry.segment->str() : std::string(roleName(entry.role)),
                                   entry.subject, entry.detail);
    absl::AsciiStrToLower(&text);
    return std::ranges::all_of(words, [&](std::string_view word) { return text.find(word) != text.npos; });
}

void widenBuckets(JournalSearch& search) {
    const Millis span = search.watchedTimes.back().end - search.watchedTimes.front().start;
    const auto* length =
        std::ranges::lower_bound(kBucketLengths, span / static_cast<Millis>(JournalSearch::kMaxBuckets));
    if (length == kBucketLengths.end()) --length;
    if (*length <= search.bucketLength) return;
    search.bucketLength = *length;
    for (const auto& [start, counts] : std::exchange(search.counts, {})) {
        auto& sums = search.counts[start - start % *length];
        std::ranges::transform(sums, counts, sums.begin(), std::plus());
    }
}

void addMatch(JournalSearch& search, JournalEntry entry) {
    ++search.numMatches;
    ++search.counts[entry.time - entry.time % search.bucketLength][static_cast<size_t>(groupOf(entry.kind))];
    if (search.listed.size() == JournalSearch::kMaxListed) {
        if (search.filter.around && search.listed[JournalSearch::kMaxListed / 2].time > *search.filter.around) return;
        search.listed.pop_front();
    }
    search.listed.push_back(std::move(entry));
}

}  // namespace

EventGroup groupOf(JournalEntry::Kind kind) {
    using enum JournalEntry::Kind;
    switch (kind) {
        case kLoaded: return EventGroup::kLoads;
        case kDropped: return EventGroup::kDrops;
        case kMoved: return EventGroup::kMoves;
        case kFailed: return EventGroup::kFailures;
        case kRules:
        case kSetting: return EventGroup::kSettings;
        default: return EventGroup::kServers;
    }
}

Result<> JournalSearch::update(const Path& history, const std::stop_token& stop) {
    return attempt([&] {
        const HistoryReader reader(history);
        std::vector<Interval> times = reader.watchedTimes();
        if (times.empty()) return;
        // After a cut, the counts hold entries that are gone.
        if (!watchedTimes.empty() && watchedTimes.front().start != times.front().start) *this = {filter};
        watchedTimes = std::move(times);
        numBytes = reader.numBytes();
        widenBuckets(*this);

        const std::string lowerWords = asciiLower(trimmed(filter.words));
        std::vector<std::string_view> words = split(lowerWords, ' ');
        std::erase(words, "");
        const auto take = [&](JournalEntry entry) {
            ++numEntries;
            if ((!filter.group || groupOf(entry.kind) == filter.group) && hasWords(entry, words))
                addMatch(*this, std::move(entry));
        };
        position = reader.readJournal(position, take, stop);
    });
}

}  // namespace henge
