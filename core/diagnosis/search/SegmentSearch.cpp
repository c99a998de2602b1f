#include "core/diagnosis/search/SegmentSearch.h"

#include <hwy/contrib/sort/vqsort.h>
#include <numeric>
#include "core/diagnosis/search/SegmentFilter.h"

namespace henge {

namespace {

const SegmentId& segmentOf(const QueueEntry* entry) {
    return *entry->segment;
}  // NOLINT(bugprone-unchecked-optional-access)

/// Numbers names as they come, and later tells each one's rank, so that a million rows sort as integers.
class NameRanks {
public:
    int64_t numberOf(Name name) {
        const auto [entry, isNew] = numbers_.try_emplace(&name.str(), std::ssize(names_));
        if (isNew) names_.emplace_back(name, entry->second);
        return entry->second;
    }

    void turnIntoRanks(std::vector<int64_t>& numbers) {
        if (names_.empty()) return;
        std::ranges::sort(names_);
        std::vector<int64_t> ranks(names_.size());
        for (int64_t rank = 0; rank < std::ssize(names_); ++rank) ranks[names_[rank].second] = rank;
        for (int64_t& number : numbers) number = ranks[number];
    }

private:
    absl::flat_hash_map<const std::string*, int64_t> numbers_;
    std::vector<std::pair<Name, int64_t>> names_;
};

/// `positions` ascend. Where a key and a position fit in one word together, they sort twice as fast.
void sortByKeys(std::vector<int>& positions, std::vector<int64_t> keys, bool isDescending) {
    if (positions.empty()) return;
    const auto [least, most] = std::ranges::minmax(keys);
    const auto distance = [](int64_t low, int64_t high) {
        return static_cast<uint64_t>(high) - static_cast<uint64_t>(low);
    };
    const auto rankAt = [&, least = least, most = most](size_t i) {
        return isDescending ? distance(keys[i], most) : distance(least, keys[i]);
    };
    const auto numPositionBits = std::bit_width(static_cast<uint32_t>(positions.back()));
    if (std::bit_width(distance(least, most)) + numPositionBits <= 64) {
        auto* packed = reinterpret_cast<uint64_t*>(keys.data());
        for (size_t i = 0; i < keys.size(); ++i) packed[i] = rankAt(i) << numPositionBits | positions[i];
        hwy::Sorter()(packed, keys.size(), hwy::SortAscending());
        for (size_t i = 0; i < keys.size(); ++i)
            positions[i] = static_cast<int>(packed[i] & ((uint64_t{1} << numPositionBits) - 1));
        return;
    }
    std::vector<hwy::uint128_t> pairs(keys.size());
    for (size_t i = 0; i < keys.size(); ++i) pairs[i] = {static_cast<uint64_t>(positions[i]), rankAt(i)};
    hwy::Sorter()(pairs.data(), pairs.size(), hwy::SortAscending());
    for (size_t i = 0; i < keys.size(); ++i) positions[i] = static_cast<int>(pairs[i].lo);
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

void SegmentSearch::forEach(std::string_view filter, const std::stop_token& stop, const Visitor& visit) const {
    SegmentFilter words(filter);
    const std::vector<const QueueEntry*>& queue = queueById();
    auto queued = queue.begin();
    int position = 0;
    for (const auto& chunk : snapshot_->segments.chunks()) {
        if (stop.stop_requested()) return;
        const bool mayBeQueued = queued != queue.end() && segmentOf(*queued) <= chunk->back().id;
        for (const SegmentRow& row : *chunk) {
            while (mayBeQueued && queued != queue.end() && segmentOf(*queued) < row.id) ++queued;
            const bool isQueued = mayBeQueued && queued != queue.end() && segmentOf(*queued) == row.id;
            const SegmentState state = stateOf(row);
            if (scope_.contains(row, state) && words.accepts(row, state, isQueued))
                visit(row, position, state, isQueued);
            ++position;
        }
    }
}

std::vector<int> SegmentSearch::find(std::string_view filter, std::optional<SegmentField> sortBy, bool isDescending,
                                     const std::stop_token& stop) const {
    NameRanks names;
    const auto keyOf = [&](const SegmentRow& row, int position, SegmentState state, bool isQueued) -> int64_t {
        switch (*sortBy) {
            case SegmentField::kDataSource: return position;
            case SegmentField::kInterval: return row.id.interval.start;
            case SegmentField::kPartition: return row.id.partition;
            case SegmentField::kState: return static_cast<int64_t>(state);
            case SegmentField::kSize: return row.numBytes;
            case SegmentField::kServers: return names.numberOf(row.servers.empty() ? Name() : row.servers.front());
            case SegmentField::kQueue: return isQueued ? 0 : 1;
            default: return names.numberOf(row.id.version);
        }
    };
    std::vector<int> positions;
    std::vector<int64_t> keys;
    positions.reserve(snapshot_->segments.size());
    if (sortBy) keys.reserve(snapshot_->segments.size());
    forEach(filter, stop, [&](const SegmentRow& row, int position, SegmentState state, bool isQueued) {
        positions.push_back(position);
        if (sortBy) keys.push_back(keyOf(row, position, state, isQueued));
    });
    names.turnIntoRanks(keys);
    if (sortBy && !stop.stop_requested()) sortByKeys(positions, std::move(keys), isDescending);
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
