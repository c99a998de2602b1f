#include "ui/segments/SegmentRows.h"

#include <absl/container/flat_hash_map.h>

#include "core/base/Text.h"
#include "ui/base/Wording.h"
#include "ui/models/ClusterCells.h"

namespace henge {

namespace {

class SegmentFilter {
public:
    explicit SegmentFilter(std::string_view filter) {
        for (const std::string_view word : split(filter, ' ')) {
            if (!word.empty()) words_.push_back(asciiLower(word));
        }
    }

    bool accepts(const SegmentRow& row, SegmentState state) {
        if (words_.empty()) return true;
        // Neighbours often differ only in their partition, and spelling out an id is the slow part.
        SegmentId stem = row.id;
        stem.partition = 0;
        if (stemLength_ == 0 || stem != stem_) {
            stem_ = stem;
            text_ = asciiLower(stem.str());
            stemLength_ = text_.size();
        }
        text_.resize(stemLength_);
        if (row.id.partition != 0) text_.append(1, '_').append(std::to_string(row.id.partition));
        text_.append(1, ' ').append(stateName(state));
        for (const Name server : row.servers) text_.append(1, ' ').append(server.str());
        for (size_t index = stemLength_; index < text_.size(); ++index) {
            if (text_[index] >= 'A' && text_[index] <= 'Z') text_[index] += 'a' - 'A';
        }
        return std::ranges::all_of(words_,
                                   [&](const std::string& word) { return text_.find(word) != std::string::npos; });
    }

private:
    std::vector<std::string> words_;
    SegmentId stem_;
    size_t stemLength_ = 0;
    std::string text_;
};

/// Numbers names as they come, and later tells each one's rank, so that a million rows sort as integers.
class NameRanks {
public:
    int64_t numberOf(Name name) {
        const auto [entry, isNew] = numbers_.try_emplace(&name.str(), std::ssize(names_));
        if (isNew) names_.emplace_back(name, entry->second);
        return entry->second;
    }

    /// By number.
    std::vector<int64_t> ranks() {
        std::ranges::sort(names_);
        std::vector<int64_t> result(names_.size());
        for (int64_t rank = 0; rank < std::ssize(names_); ++rank) result[names_[rank].second] = rank;
        return result;
    }

private:
    absl::flat_hash_map<const std::string*, int64_t> numbers_;
    std::vector<std::pair<Name, int64_t>> names_;
};

int64_t sortKeyOf(const SegmentRow& row, int position, SegmentState state, int column, NameRanks& names) {
    switch (column) {
        case SegmentRows::kInterval: return row.id.interval.start;
        case SegmentRows::kPartition: return row.id.partition;
        case SegmentRows::kState: return static_cast<int64_t>(state);
        case SegmentRows::kSize: return row.numBytes;
        case SegmentRows::kServers: return names.numberOf(row.servers.empty() ? Name() : row.servers.front());
        case SegmentRows::kVersion: return names.numberOf(row.id.version);
        default: return position;
    }
}

}  // namespace

std::vector<TableColumn> SegmentRows::columns() {
    using enum TableColumn::Kind;
    return {{"Datasource", kWideId}, {"Interval (UTC)"}, {"Part", kNumber},      {"State"},
            {"Size", kNumber},       {"Servers"},        {"Version", kWideProse}};
}

SegmentRows::SegmentRows(std::shared_ptr<const ClusterSnapshot> snapshot)
    : snapshot_(std::move(snapshot)), knowsAllCopies_(snapshot_->knowsAllCopies()) {}

Cell SegmentRows::cell(int row, int column) const {
    const SegmentRow& segment = at(row);
    switch (column) {
        case kDataSource: return {.text = toQt(segment.id.dataSource.str()), .toolTip = toQt(segment.id.str())};
        case kInterval: return {.text = spanText(segment.id.interval)};
        case kPartition: return countCell(segment.id.partition);
        case kState: return segmentStateCell(stateOf(segment, knowsAllCopies_));
        case kSize: return bytesCell(segment.numBytes);
        case kServers: return serversCell({segment.servers.begin(), segment.servers.end()});
        default: return textCell(segment.id.version.str(), Tone::kMuted);
    }
}

std::vector<int> SegmentRows::arrange(const Arrangement& arrangement, const std::stop_token& stop) const {
    SegmentFilter filter(arrangement.filter);
    NameRanks names;
    std::vector<std::pair<int64_t, int>> keyed;
    int position = 0;
    for (const auto& chunk : snapshot_->segments.chunks()) {
        if (stop.stop_requested()) return {};
        for (const SegmentRow& row : *chunk) {
            const SegmentState state = stateOf(row, knowsAllCopies_);
            if (filter.accepts(row, state))
                keyed.emplace_back(sortKeyOf(row, position, state, arrangement.sortColumn, names), position);
            ++position;
        }
    }
    if (arrangement.sortColumn >= 0) {
        const std::vector<int64_t> ranks = names.ranks();
        for (auto& [key, row] : keyed) {
            if (!ranks.empty()) key = ranks[key];
            if (arrangement.isDescending) key = ~key;
        }
        std::ranges::sort(keyed);
    }
    std::vector<int> order;
    order.reserve(keyed.size());
    for (const auto& [key, row] : keyed) order.push_back(row);
    return order;
}

std::vector<int> SegmentRows::positionsOf(const Rows& earlier) const {
    // Both tables are sorted by id, so one walk matches them.
    const auto& chunks = snapshot_->segments.chunks();
    auto chunk = chunks.begin();
    size_t offset = 0;
    int position = 0;
    std::vector<int> positions;
    positions.reserve(earlier.size());
    for (const auto& earlierChunk : static_cast<const SegmentRows&>(earlier).snapshot_->segments.chunks()) {
        for (const SegmentRow& row : *earlierChunk) {
            for (; chunk != chunks.end() && (**chunk)[offset].id < row.id; ++position) {
                if (++offset < (*chunk)->size()) continue;
                ++chunk;
                offset = 0;
            }
            positions.push_back(chunk != chunks.end() && (**chunk)[offset].id == row.id ? position : -1);
        }
    }
    return positions;
}

}  // namespace henge
