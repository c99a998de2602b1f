#include "core/operations/actions/Visibility.h"

#include <algorithm>

namespace henge {

Visibility::Visibility(std::vector<SegmentSummary> segments, IncompleteVersions incomplete)
    : incomplete_(incomplete), segments_(std::move(segments)) {
    if (!std::ranges::is_sorted(segments_, {}, &SegmentSummary::id))
        std::ranges::sort(segments_, {}, &SegmentSummary::id);
    segments_.erase(std::ranges::unique(segments_, {}, &SegmentSummary::id).begin(), segments_.end());
    visibleMillis_.resize(segments_.size());
    for (size_t begin = 0, end = 0; begin < segments_.size(); begin = end) {
        const Name dataSource = segments_[begin].id.dataSource;
        while (end < segments_.size() && segments_[end].id.dataSource == dataSource) ++end;
        std::vector<Stretch>& stretches = stretches_[dataSource];
        for (const VisiblePart& part : visibleParts(std::span(segments_).subspan(begin, end - begin), incomplete)) {
            visibleMillis_[begin + part.segment] += part.interval.end - part.interval.start;
            if (stretches.empty() || stretches.back().interval != part.interval)
                stretches.push_back({part.interval, segments_[begin + part.segment].id.version});
        }
    }
}

Visibility Visibility::with(const std::vector<SegmentSummary>& more) const {
    std::vector<SegmentSummary> all = segments_;
    all.insert(all.end(), more.begin(), more.end());
    return Visibility(std::move(all), incomplete_);
}

Visibility Visibility::without(const std::vector<SegmentId>& ids) const {
    std::vector<SegmentSummary> rest;
    std::ranges::copy_if(segments_, std::back_inserter(rest),
                         [&](const SegmentSummary& each) { return !std::ranges::binary_search(ids, each.id); });
    return Visibility(std::move(rest), incomplete_);
}

Millis Visibility::visibleMillis(const SegmentId& id) const {
    const auto found = std::ranges::lower_bound(segments_, id, {}, &SegmentSummary::id);
    return found != segments_.end() && found->id == id ? visibleMillis_[found - segments_.begin()] : -1;
}

bool Visibility::overshadows(const SegmentId& id) const {
    const auto stretches = stretches_.find(id.dataSource);
    if (stretches == stretches_.end()) return false;
    Millis covered = id.interval.start;
    auto next =
        std::ranges::upper_bound(stretches->second, covered, {}, [](const Stretch& each) { return each.interval.end; });
    for (; next != stretches->second.end() && next->interval.start <= covered && next->version > id.version; ++next) {
        covered = next->interval.end;
        if (covered >= id.interval.end) return true;
    }
    return false;
}

std::vector<SegmentId> Visibility::recedingIn(const Visibility& other) const {
    std::vector<SegmentId> ids;
    for (size_t here = 0, there = 0; here < segments_.size() && there < other.segments_.size();) {
        const auto order = segments_[here].id <=> other.segments_[there].id;
        if (order == 0 && !segments_[here].isTombstone && other.visibleMillis_[there] < visibleMillis_[here])
            ids.push_back(segments_[here].id);
        if (order <= 0) ++here;
        if (order >= 0) ++there;
    }
    return ids;
}

std::vector<const SegmentRow*> servedRowsBeside(const ClusterSnapshot& snapshot, const std::vector<SegmentId>& ids) {
    std::set<Name> dataSources;
    for (const SegmentId& id : ids) dataSources.insert(id.dataSource);
    std::vector<const SegmentRow*> rows;
    for (const auto& chunk : snapshot.segments.chunks()) {
        const auto first = dataSources.lower_bound(chunk->front().id.dataSource);
        if (first == dataSources.end() || chunk->back().id.dataSource < *first) continue;
        for (const SegmentRow& row : *chunk) {
            if (!row.servers.empty() && dataSources.contains(row.id.dataSource)) rows.push_back(&row);
        }
    }
    return rows;
}

std::vector<SegmentSummary> servedBeside(const ClusterSnapshot& snapshot, const std::vector<SegmentId>& ids) {
    std::vector<SegmentSummary> served;
    for (const SegmentRow* row : servedRowsBeside(snapshot, ids)) served.push_back(*row);
    return served;
}

std::vector<SegmentId> unionOf(const std::vector<SegmentId>& left, const std::vector<SegmentId>& right) {
    std::vector<SegmentId> both;
    std::ranges::set_union(left, right, std::back_inserter(both));
    return both;
}

}  // namespace henge
