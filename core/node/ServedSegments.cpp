#include "core/node/ServedSegments.h"

#include <ranges>

namespace henge {

namespace {

const SegmentId& idOf(const std::shared_ptr<CachedSegment>& segment) { return segment->descriptor().id(); }

void addSlice(ResolvedSegments& resolved, const std::shared_ptr<CachedSegment>& segment, const Interval& interval) {
    if (!segment->descriptor().summary().isTombstone) resolved.slices.push_back(sliceOf(segment, interval));
}

}  // namespace

struct ServedSegments::Index {
    void build() {
        std::ranges::sort(segments, {}, idOf);
        std::vector<SegmentSummary> summaries;
        summaries.reserve(segments.size());
        for (const auto& segment : segments) summaries.push_back(segment->descriptor().summary());
        complete = visibleParts(summaries, IncompleteVersions::kHidden);
        withGapsFilled = visibleParts(summaries, IncompleteVersions::kShownInGaps);
    }

    std::vector<std::shared_ptr<CachedSegment>> segments;
    std::once_flag built;
    std::vector<VisiblePart> complete;
    std::vector<VisiblePart> withGapsFilled;
};

ServedSegments::ServedSegments(const std::vector<std::shared_ptr<CachedSegment>>& segments, Listener listener)
    : listener_(std::move(listener)) {
    for (const auto& segment : segments) insert(segment);
}

void ServedSegments::insert(const std::shared_ptr<CachedSegment>& segment) {
    DataSource& dataSource = dataSources_[idOf(segment).dataSource.str()];
    dataSource.segments[keyOf(idOf(segment))] = {segment};
    dataSource.index.reset();
}

ServedSegments::Entry* ServedSegments::entryOf(const SegmentId& id) const {
    const auto dataSource = dataSources_.find(id.dataSource.str());
    if (dataSource == dataSources_.end()) return nullptr;
    const auto found = dataSource->second.segments.find(keyOf(id));
    return found == dataSource->second.segments.end() ? nullptr : &found->second;
}

void ServedSegments::add(const std::shared_ptr<CachedSegment>& segment) {
    const std::scoped_lock lock(mutex_);
    insert(segment);
    record(SegmentAction::kLoad, segment->descriptor());
}

std::shared_ptr<CachedSegment> ServedSegments::setAnnounced(const SegmentId& id, bool isAnnounced) {
    const std::scoped_lock lock(mutex_);
    Entry* entry = entryOf(id);
    if (entry && std::exchange(entry->isAnnounced, isAnnounced) != isAnnounced) {
        record(isAnnounced ? SegmentAction::kLoad : SegmentAction::kDrop, entry->segment->descriptor());
    }
    return entry ? entry->segment : nullptr;
}

std::shared_ptr<CachedSegment> ServedSegments::remove(const SegmentId& id) {
    auto segment = setAnnounced(id, false);
    if (!segment) return nullptr;
    const std::scoped_lock lock(mutex_);
    DataSource& dataSource = dataSources_[id.dataSource.str()];
    dataSource.segments.erase(keyOf(id));
    dataSource.index.reset();
    if (dataSource.segments.empty()) dataSources_.erase(id.dataSource.str());
    return segment;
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
    const Entry* entry = entryOf(id);
    return entry && entry->isAnnounced ? entry->segment : nullptr;
}

ChangesSince ServedSegments::listAll() const {
    const std::scoped_lock lock(mutex_);
    ChangesSince result{ChangeCounter{counter_, hashes_.back()}};
    for (const auto& [name, dataSource] : dataSources_) {
        for (const auto& [key, entry] : dataSource.segments) {
            if (entry.isAnnounced) result.changes.push_back({SegmentAction::kLoad, entry.segment->descriptor()});
        }
    }
    return result;
}

std::vector<SegmentSummary> ServedSegments::unannounced() const {
    const std::scoped_lock lock(mutex_);
    std::vector<SegmentSummary> segments;
    for (const auto& [name, dataSource] : dataSources_) {
        for (const auto& [key, entry] : dataSource.segments) {
            if (!entry.isAnnounced) segments.push_back(entry.segment->descriptor().summary());
        }
    }
    return segments;
}

ChangesSince ServedSegments::changesSince(ChangeCounter since, Millis timeout, const std::stop_token& stop) const {
    std::unique_lock lock(mutex_);
    changed_.wait_for(lock, stop, std::chrono::milliseconds(timeout),
                      [&] { return since.counter != counter_ || since.hash != hashes_.back(); });
    const int64_t position = std::ssize(changes_) - (counter_ - since.counter);
    if (since.counter > counter_ || position < 0 || hashes_[position] != since.hash) return {};
    return {ChangeCounter{counter_, hashes_.back()}, {changes_.begin() + position, changes_.end()}};
}

std::shared_ptr<const ServedSegments::Index> ServedSegments::indexOf(std::string_view name) const {
    std::unique_lock lock(mutex_);
    const auto found = dataSources_.find(name);
    if (found == dataSources_.end()) return nullptr;
    DataSource& dataSource = found->second;
    if (!dataSource.index) {
        dataSource.index = std::make_shared<Index>();
        for (const auto& [key, entry] : dataSource.segments) dataSource.index->segments.push_back(entry.segment);
    }
    const std::shared_ptr<Index> index = dataSource.index;
    lock.unlock();
    std::call_once(index->built, &Index::build, *index);
    return index;
}

std::shared_ptr<CachedSegment> ServedSegments::holderOf(const DataSource& dataSource, const SegmentPiece& piece) {
    const auto& segments = dataSource.segments;
    const auto first = segments.lower_bound({piece.version, piece.partition, {INT64_MIN, INT64_MIN}});
    for (auto next = segments.upper_bound({piece.version, piece.partition, {piece.interval.start, INT64_MAX}});
         next != first;) {
        if (std::get<Interval>((--next)->first).contains(piece.interval)) return next->second.segment;
    }
    return nullptr;
}

ResolvedSegments ServedSegments::resolve(std::string_view name, const std::vector<SegmentPiece>& pieces) const {
    const std::scoped_lock lock(mutex_);
    const auto dataSource = dataSources_.find(name);
    ResolvedSegments resolved{.isDataSourceKnown = dataSource != dataSources_.end()};
    for (const SegmentPiece& piece : pieces) {
        const auto segment = resolved.isDataSourceKnown ? holderOf(dataSource->second, piece) : nullptr;
        segment ? addSlice(resolved, segment, piece.interval) : resolved.missing.push_back(piece);
    }
    return resolved;
}

ResolvedSegments ServedSegments::resolve(const QueryScope& scope, IncompleteVersions incomplete) const {
    if (scope.pieces) return resolve(scope.dataSource, *scope.pieces);
    const auto index = indexOf(scope.dataSource);
    if (!index) return {};
    ResolvedSegments resolved{.isDataSourceKnown = true};
    const auto& parts = incomplete == IncompleteVersions::kHidden ? index->complete : index->withGapsFilled;
    for (const Interval& interval : scope.intervals) {
        auto part =
            std::ranges::partition_point(parts, [&](const auto& each) { return each.interval.end <= interval.start; });
        for (; part != parts.end() && part->interval.start < interval.end; ++part) {
            addSlice(resolved, index->segments[part->segment], part->interval.clippedTo(interval));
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
