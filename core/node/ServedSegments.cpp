#include "core/node/ServedSegments.h"

#include <ranges>

namespace henge {

struct ServedSegments::Index {
    explicit Index(const DataSource& dataSource) {
        std::vector<SegmentSummary> summaries;
        for (const auto& [id, segment] : dataSource.segments) {
            summaries.push_back(segment->descriptor().summary());
            byVersion[{id.version.str(), id.partition}].push_back(segments.size());
            segments.push_back(segment);
        }
        complete = visibleParts(summaries, IncompleteVersions::kHidden);
        withGapsFilled = visibleParts(summaries, IncompleteVersions::kShownInGaps);
    }

    std::shared_ptr<CachedSegment> find(const SegmentPiece& piece) const {
        const auto found = byVersion.find({piece.version, piece.partition});
        if (found == byVersion.end()) return nullptr;
        const auto intervalOf = [&](size_t position) { return segments[position]->descriptor().id().interval; };
        auto next = std::ranges::upper_bound(found->second, Interval{piece.interval.start, INT64_MAX}, {}, intervalOf);
        while (next != found->second.begin()) {
            if (intervalOf(*--next).contains(piece.interval)) return segments[*next];
        }
        return nullptr;
    }

    std::vector<std::shared_ptr<CachedSegment>> segments;
    std::map<std::pair<std::string_view, int32_t>, std::vector<size_t>> byVersion;
    std::vector<VisiblePart> complete;
    std::vector<VisiblePart> withGapsFilled;
};

ServedSegments::ServedSegments(const std::vector<std::shared_ptr<CachedSegment>>& segments, Listener listener)
    : listener_(std::move(listener)) {
    for (const auto& segment : segments) {
        const SegmentId& id = segment->descriptor().id();
        dataSources_[id.dataSource.str()].segments.emplace(id, segment);
    }
}

void ServedSegments::add(const std::shared_ptr<CachedSegment>& segment) {
    const SegmentId& id = segment->descriptor().id();
    const std::scoped_lock lock(mutex_);
    DataSource& dataSource = dataSources_[id.dataSource.str()];
    dataSource.segments[id] = segment;
    dataSource.index.reset();
    record(SegmentAction::kLoad, segment->descriptor());
}

void ServedSegments::remove(const CachedSegment& segment) {
    const SegmentId& id = segment.descriptor().id();
    const std::scoped_lock lock(mutex_);
    DataSource& dataSource = dataSources_[id.dataSource.str()];
    dataSource.segments.erase(id);
    dataSource.index.reset();
    if (dataSource.segments.empty()) dataSources_.erase(id.dataSource.str());
    record(SegmentAction::kDrop, segment.descriptor());
}

void ServedSegments::record(SegmentAction action, const SegmentDescriptor& segment) {
    ++counter_;
    changes_.push_back({action, segment});
    hashes_.push_back(now());
    if (listener_) listener_(changes_.back());
    if (changes_.size() > kMaxChangesKept) {
        changes_.pop_front();
        hashes_.pop_front();
    }
    changed_.notify_all();
}

std::shared_ptr<CachedSegment> ServedSegments::find(const SegmentId& id) const {
    const std::scoped_lock lock(mutex_);
    const auto dataSource = dataSources_.find(id.dataSource.str());
    if (dataSource == dataSources_.end()) return nullptr;
    const auto found = dataSource->second.segments.find(id);
    return found == dataSource->second.segments.end() ? nullptr : found->second;
}

ChangesSince ServedSegments::listAll() const {
    const std::scoped_lock lock(mutex_);
    ChangesSince result{ChangeCounter{counter_, hashes_.back()}};
    for (const auto& [name, dataSource] : dataSources_) {
        for (const auto& [id, segment] : dataSource.segments) {
            result.changes.push_back({SegmentAction::kLoad, segment->descriptor()});
        }
    }
    return result;
}

ChangesSince ServedSegments::changesSince(ChangeCounter since, Millis timeout) const {
    std::unique_lock lock(mutex_);
    changed_.wait_for(lock, std::chrono::milliseconds(timeout),
                      [&] { return since.counter != counter_ || since.hash != hashes_.back(); });
    const int64_t position = std::ssize(changes_) - (counter_ - since.counter);
    if (since.counter > counter_ || position < 0 || hashes_[position] != since.hash) return {};
    return {ChangeCounter{counter_, hashes_.back()}, {changes_.begin() + position, changes_.end()}};
}

std::shared_ptr<const ServedSegments::Index> ServedSegments::indexOf(std::string_view name) const {
    const std::scoped_lock lock(mutex_);
    const auto found = dataSources_.find(name);
    if (found == dataSources_.end()) return nullptr;
    if (!found->second.index) found->second.index = std::make_shared<Index>(found->second);
    return found->second.index;
}

ResolvedSegments ServedSegments::resolve(const QueryScope& scope, IncompleteVersions incomplete) const {
    const auto index = indexOf(scope.dataSource);
    ResolvedSegments resolved{.isDataSourceKnown = index != nullptr};
    const auto add = [&](const std::shared_ptr<CachedSegment>& segment, const Interval& interval) {
        if (!segment->descriptor().summary().isTombstone) resolved.slices.push_back(sliceOf(segment, interval));
    };
    if (scope.pieces) {
        for (const SegmentPiece& piece : *scope.pieces) {
            const auto segment = index ? index->find(piece) : nullptr;
            segment ? add(segment, piece.interval) : resolved.missing.push_back(piece);
        }
    } else if (index) {
        const auto& parts = incomplete == IncompleteVersions::kHidden ? index->complete : index->withGapsFilled;
        for (const Interval& interval : scope.intervals) {
            auto part = std::ranges::partition_point(
                parts, [&](const auto& each) { return each.interval.end <= interval.start; });
            for (; part != parts.end() && part->interval.start < interval.end; ++part) {
                add(index->segments[part->segment], part->interval.clippedTo(interval));
            }
        }
    }
    return resolved;
}

std::shared_ptr<CachedSegment> ServedSegments::newest(std::string_view dataSource) const {
    const auto index = indexOf(dataSource);
    if (!index) return nullptr;
    for (const VisiblePart& part : std::views::reverse(index->withGapsFilled)) {
        if (!index->segments[part.segment]->descriptor().summary().isTombstone) return index->segments[part.segment];
    }
    return nullptr;
}

SegmentSlice sliceOf(const std::shared_ptr<CachedSegment>& segment, const Interval& interval) {
    return {segment->descriptor().id().str(), interval, [segment] { return segment->open(); }};
}

}  // namespace henge
