#include "core/diagnosis/search/SegmentSearch.h"

#include <numeric>
#include "core/base/Platform.h"
#include "core/base/Text.h"
#include "core/base/ThreadPool.h"
#include "core/diagnosis/search/KeySort.h"
#include "core/diagnosis/search/SegmentFilter.h"

namespace henge {

namespace {

const SegmentId& segmentOf(const QueueEntry* entry) {
    return *entry->segment;
}  // NOLINT(bugprone-unchecked-optional-access)

/// Fewer are not worth a thread.
constexpr size_t kRowsPerThread = 50'000;
constexpr size_t kMostThreads = 4;
constexpr size_t kRowsAhead = 16;

size_t numRowsBefore(const SegmentTable& table, size_t chunk) {
    size_t count = 0;
    for (const auto& rows : std::span(table.chunks()).first(chunk)) count += rows->size();
    return count;
}

}  // namespace

bool SegmentScope::contains(const SegmentRow& row, SegmentState rowState) const {
    return (!dataSource || row.id.dataSource == *dataSource) && (!version || row.id.version == *version) &&
           (!state || rowState == *state) && (!interval || interval->overlaps(row.id.interval)) &&
           (!server || (server->isEmpty() ? row.servers.empty() : row.isServedBy(*server)));
}

SegmentSearch::SegmentSearch(std::shared_ptr<const ClusterSnapshot> snapshot, SegmentScope scope)
    : snapshot_(std::move(snapshot)), scope_(scope), knowsAllCopies_(snapshot_->knowsAllCopies()) {}

const std::vector<const QueueEntry*>& SegmentSearch::queueById() const {
    std::call_once(queueSorted_, [this] {
        for (const QueueEntry& entry : *snapshot_->queue) {
            if (entry.segment && entry.stage != QueueEntry::Stage::kFailed) queueById_.push_back(&entry);
        }
        std::ranges::stable_sort(queueById_, {}, segmentOf);
    });
    return queueById_;
}

std::span<const QueueEntry* const> SegmentSearch::queuedFor(const SegmentId& id) const {
    const auto entries = std::ranges::equal_range(queueById(), id, {}, segmentOf);
    return {entries.begin(), entries.end()};
}

template <class Visit>
void SegmentSearch::scan(size_t firstChunk, size_t endChunk, std::string_view filter, const std::stop_token& stop,
                         const Visit& visit) const {
    const auto& chunks = snapshot_->segments.chunks();
    SegmentFilter words(filter);
    const bool takesAll = trimmed(filter).empty() && scope_ == SegmentScope();
    const std::vector<const QueueEntry*>& queue = queueById();
    auto queued = queue.begin();
    auto position = static_cast<int>(numRowsBefore(snapshot_->segments, firstChunk));
    for (size_t number = firstChunk; number < endChunk && !stop.stop_requested(); ++number) {
        const SegmentTable::Chunk& rows = *chunks[number];
        const SegmentTable::Chunk& next = *chunks[std::min(number + 1, endChunk - 1)];
        const bool mayBeQueued = queued != queue.end() && segmentOf(*queued) <= rows.back().id;
        for (size_t index = 0; index < rows.size(); ++index, ++position) {
            // Chunks and versions lie scattered, and waiting for them would take most of the time.
            const auto* ahead = reinterpret_cast<const char*>(&next[std::min(index, next.size() - 1)]);
            __builtin_prefetch(ahead);
            __builtin_prefetch(ahead + sizeof(SegmentRow) / 2);
            __builtin_prefetch(&rows[std::min(index + kRowsAhead, rows.size() - 1)].id.version.str());

            const SegmentRow& row = rows[index];
            while (mayBeQueued && queued != queue.end() && segmentOf(*queued) < row.id) ++queued;
            const bool isQueued = mayBeQueued && queued != queue.end() && segmentOf(*queued) == row.id;
            const SegmentState state = stateOf(row);
            if (takesAll || (scope_.contains(row, state) && words.accepts(row, state, isQueued)))
                visit(row, position, state, isQueued);
        }
    }
}

void SegmentSearch::forEach(std::string_view filter, const std::stop_token& stop, const Visitor& visit) const {
    scan(0, snapshot_->segments.chunks().size(), filter, stop, visit);
}

std::vector<int> SegmentSearch::find(std::string_view filter, std::optional<SegmentField> sortBy, bool isDescending,
                                     const std::stop_token& stop) const {
    const auto keyOf = [&](const SegmentRow& row, int position, SegmentState state, bool isQueued) -> int64_t {
        switch (*sortBy) {
            case SegmentField::kDataSource: return position;
            case SegmentField::kInterval: return row.id.interval.start;
            case SegmentField::kPartition: return row.id.partition;
            case SegmentField::kState: return static_cast<int64_t>(state);
            case SegmentField::kSize: return row.numBytes;
            case SegmentField::kServers: return addressOf(row.servers.empty() ? Name() : row.servers.front());
            case SegmentField::kQueue: return isQueued ? 0 : 1;
            default: return addressOf(row.id.version);
        }
    };
    const SegmentTable& table = snapshot_->segments;
    const size_t numParts = std::min({table.size() / kRowsPerThread + 1, numUsableCores(), kMostThreads});
    const auto firstChunkOf = [&](size_t part) { return table.chunks().size() * part / numParts; };
    // Each part writes from its own first row on, and the gaps are closed afterwards.
    std::vector<int> positions(table.size());
    std::vector<int64_t> keys(sortBy ? table.size() : 0);
    std::vector<size_t> ends(numParts);
    ThreadPool(numParts).forEach(numParts, [&](size_t part) {
        size_t end = numRowsBefore(table, firstChunkOf(part));
        scan(firstChunkOf(part), firstChunkOf(part + 1), filter, stop,
             [&](const SegmentRow& row, int position, SegmentState state, bool isQueued) {
                 if (sortBy) keys[end] = keyOf(row, position, state, isQueued);
                 positions[end++] = position;
             });
        ends[part] = end;
    });
    const auto closeGaps = [&](auto& values) {
        for (size_t part = numParts; part-- > 0;)
            values.erase(values.begin() + ends[part], values.begin() + numRowsBefore(table, firstChunkOf(part + 1)));
    };
    closeGaps(positions);
    if (!sortBy || stop.stop_requested()) return positions;
    closeGaps(keys);
    if (sortBy == SegmentField::kServers || sortBy == SegmentField::kVersion) turnIntoRanks(keys);
    sortByKeys(positions, std::move(keys), isDescending);
    return positions;
}

std::vector<SegmentTally> SegmentSearch::group(std::string_view filter, SegmentField by,
                                               const std::stop_token& stop) const {
    std::vector<SegmentTally> groups;
    absl::flat_hash_map<int64_t, size_t> positions;
    forEach(filter, stop, [&](const SegmentRow& row, int, SegmentState state, bool) {
        const auto count = [&](int64_t key, const auto& describe) {
            const auto [entry, isNew] = positions.try_emplace(key, groups.size());
            if (isNew) describe(groups.emplace_back(SegmentTally{.scope = scope_}));
            SegmentTally& group = groups[entry->second];
            group.segments.add(1, row.numBytes);
            group.numUnavailable += state == SegmentState::kUnavailable ? 1 : 0;
            group.numUnderReplicated += state == SegmentState::kUnderReplicated ? 1 : 0;
        };
        const auto countUnder = [&](Name name, std::optional<Name> SegmentScope::* field) {
            count(reinterpret_cast<intptr_t>(&name.str()),
                  [&](SegmentTally& group) { group.scope.*field = group.label = name; });
        };
        if (by == SegmentField::kState) {
            count(static_cast<int64_t>(state), [&](SegmentTally& group) {
                group.label = Name(stateName(state));
                group.scope.state = state;
            });
        } else if (by == SegmentField::kServers) {
            if (row.servers.empty()) countUnder(Name(), &SegmentScope::server);
            for (const Name server : row.servers) countUnder(server, &SegmentScope::server);
        } else if (by == SegmentField::kVersion) {
            countUnder(row.id.version, &SegmentScope::version);
        } else {
            countUnder(row.id.dataSource, &SegmentScope::dataSource);
        }
    });
    std::ranges::sort(groups, {}, &SegmentTally::label);
    return groups;
}

std::vector<int> matchRows(const SegmentTable& earlier, const SegmentTable& later) {
    std::vector<int> positions(earlier.size());
    auto next = positions.begin();
    auto chunk = later.chunks().begin();
    const auto end = later.chunks().end();
    size_t offset = 0;
    int position = 0;
    const auto advanceTo = [&](const SegmentId& id) {
        for (; chunk != end && (**chunk)[offset].id < id; ++position) {
            if (++offset < (*chunk)->size()) continue;
            ++chunk;
            offset = 0;
        }
    };
    for (const auto& earlierChunk : earlier.chunks()) {
        if (chunk != end && *chunk != earlierChunk) advanceTo(earlierChunk->front().id);
        if (chunk != end && *chunk == earlierChunk) {
            std::iota(next, next + std::ssize(**chunk), position);
            next += std::ssize(**chunk);
            position += static_cast<int>((*chunk++)->size());
            continue;
        }
        for (const SegmentRow& row : *earlierChunk) {
            advanceTo(row.id);
            *next++ = chunk != end && (**chunk)[offset].id == row.id ? position : -1;
        }
    }
    return positions;
}

}  // namespace henge
