#include "core/monitor/SegmentLedger.h"

#include <algorithm>

#include "core/model/Timeline.h"

namespace henge {

namespace {

void tally(absl::btree_map<Millis, int32_t>& counts, Millis time, int sign) {
    const auto entry = counts.try_emplace(time).first;
    entry->second += sign;
    if (entry->second == 0) counts.erase(entry);
}

SegmentRow newRow(const SegmentSummary& segment, Millis time) {
    SegmentRow row{segment};
    row.firstSeenAt = time;
    return row;
}

Usage usageOf(const UsedSegment& segment) { return segment.isOvershadowed ? Usage::kOvershadowed : Usage::kUsed; }

}  // namespace

void SegmentLedger::count(const SegmentRow& row, int sign) {
    Totals& totals = totals_[row.id.dataSource];
    DataSourceSummary& summary = totals.summary;
    const auto numCopies = static_cast<int64_t>(row.servers.size());
    summary.segments.add(sign, row.numBytes);
    summary.copies.add(sign * numCopies, row.numBytes);
    if (row.isUnavailable()) summary.numUnavailable += sign;
    if (row.isUnderReplicated()) summary.numUnderReplicated += sign;
    tally(totals.starts, row.id.interval.start, sign);
    tally(totals.ends, row.id.interval.end, sign);
}

void SegmentLedger::replace(const SegmentRow* old, SegmentRow row) {
    editedDataSources_.insert(row.id.dataSource);
    if (old) count(*old, -1);
    const bool isListed =
        metadataStore_ == MetadataStore::kPresent && (row.usage == Usage::kUsed || row.usage == Usage::kOvershadowed);
    if (row.servers.empty() && !isListed) {
        table_.erase(row.id);
    } else {
        count(row, 1);
        table_.put(std::move(row));
    }
}

std::optional<int64_t> SegmentLedger::addCopy(Name server, const SegmentSummary& segment, Millis time) {
    const SegmentRow* old = table_.find(segment.id);
    if (old && old->isServedBy(server)) return std::nullopt;
    SegmentRow row = old ? *old : newRow(segment, time);
    if (!old && metadataStore_ == MetadataStore::kNone) row.usage = Usage::kUsed;
    row.servers.insert(std::ranges::lower_bound(row.servers, server), server);
    const int64_t numBytes = row.numBytes;
    replace(old, std::move(row));
    return numBytes;
}

std::optional<int64_t> SegmentLedger::removeCopy(Name server, const SegmentId& id) {
    const SegmentRow* old = table_.find(id);
    if (!old || !old->isServedBy(server)) return std::nullopt;
    SegmentRow row = *old;
    row.servers.erase(std::ranges::find(row.servers, server));
    const int64_t numBytes = row.numBytes;
    replace(old, std::move(row));
    return numBytes;
}

std::vector<SegmentId> SegmentLedger::servedBy(const ServerState& server) const {
    std::vector<SegmentId> ids;
    for (const auto& [dataSource, holding] : server.servedByDataSource) {
        table_.forEach(dataSource, [&](const SegmentRow& row) {
            if (row.isServedBy(server.name)) ids.push_back(row.id);
        });
    }
    return ids;
}

void SegmentLedger::setUsed(UsedSegmentsListed list, Millis time) {
    if (metadataStore_ == MetadataStore::kNone) return;
    std::vector<UsedSegment>& used = list.segments;
    if (!std::ranges::is_sorted(used, {}, &UsedSegment::id)) std::ranges::sort(used, {}, &UsedSegment::id);

    // Rows that agree with the list stay untouched, so their chunks stay shared with earlier snapshots.
    std::vector<bool> agrees(used.size());
    std::vector<SegmentId> unused;
    size_t next = 0;
    table_.forEach(list.onlyDataSource, [&](const SegmentRow& row) {
        while (next < used.size() && used[next].id < row.id) ++next;
        if (next < used.size() && used[next].id == row.id) {
            agrees[next] = row.usage == usageOf(used[next]) && row.numWantedCopies == used[next].numWantedCopies;
        } else if (row.usage == Usage::kUnknown ? row.firstSeenAt <= list.askedAt : row.usage != Usage::kUnused) {
            unused.push_back(row.id);
        }
    });

    const auto mark = [&](const SegmentRow* old, SegmentRow row, Usage usage, int16_t numWantedCopies) {
        row.usage = usage;
        row.numWantedCopies = numWantedCopies;
        replace(old, std::move(row));
    };
    for (const SegmentId& id : unused) {
        const SegmentRow* old = table_.find(id);
        mark(old, *old, Usage::kUnused, -1);
    }
    for (size_t i = 0; i < used.size(); ++i) {
        if (agrees[i]) continue;
        const SegmentRow* old = table_.find(used[i].id);
        mark(old, old ? *old : newRow(used[i], time), usageOf(used[i]), used[i].numWantedCopies);
    }
}

void SegmentLedger::markOvershadowed(Name dataSource) {
    std::vector<SegmentSummary> segments;
    std::vector<Usage> before;
    table_.forEach(dataSource, [&](const SegmentRow& row) {
        segments.push_back(row);
        before.push_back(row.usage);
    });
    std::vector<Usage> after(segments.size(), Usage::kOvershadowed);
    for (const VisiblePart& part : visibleParts(segments, IncompleteVersions::kShownInGaps)) {
        after[part.segment] = Usage::kUsed;
    }
    for (size_t i = 0; i < segments.size(); ++i) {
        if (before[i] == after[i]) continue;
        const SegmentRow* old = table_.find(segments[i].id);
        SegmentRow row = *old;
        row.usage = after[i];
        replace(old, std::move(row));
    }
}

void SegmentLedger::publishTo(ClusterSnapshot& snapshot) {
    if (editedDataSources_.empty()) return;
    if (metadataStore_ == MetadataStore::kNone) {
        for (const Name dataSource : editedDataSources_) markOvershadowed(dataSource);
    }
    editedDataSources_.clear();

    ++snapshot.segmentsRevision;
    snapshot.segments = table_.publish();
    std::erase_if(totals_, [](const auto& entry) { return entry.second.starts.empty(); });
    snapshot.dataSources.clear();
    for (const auto& [name, totals] : totals_) {
        DataSourceSummary& summary = snapshot.dataSources.emplace_back(totals.summary);
        summary.name = name;
        summary.span = {totals.starts.begin()->first, totals.ends.rbegin()->first};
    }
}

}  // namespace henge
