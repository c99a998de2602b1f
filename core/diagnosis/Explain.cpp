#include "core/diagnosis/Explain.h"

#include <algorithm>
#include "core/diagnosis/Chain.h"
#include "core/diagnosis/GapCause.h"
#include "core/diagnosis/Standalone.h"

namespace henge {

namespace {

constexpr size_t kMaxReadings = 8;
/// Druid lists an unused segment only if it lies wholly inside what is asked for, and few are wider than a year.
constexpr Millis kWidestSegment = 366 * kDay;

void noteGapsInSnapshot(Inquiry& inquiry) {
    const ClusterSnapshot& snapshot = inquiry.snapshot();
    if (snapshot.serverList.state != Freshness::State::kLive)
        inquiry.noteUnknown("The list of servers is not up to date. " + snapshot.serverList.problem);
    if (inquiry.coordinator().isEmpty())
        inquiry.noteUnknown("No Coordinator leads, so the metadata and the rules cannot be read.");
}

/// Those whose datasource exists, if the id can name several.
std::vector<SegmentId> plausible(Inquiry& inquiry, std::vector<SegmentId> readings) {
    if (readings.front().dataSource != readings.back().dataSource) {
        const auto names = dataSourceNames(inquiry);
        const auto isUnknown = [&](const SegmentId& id) {
            return std::ranges::count(*names, id.dataSource.str()) == 0;
        };
        if (names && !std::ranges::all_of(readings, isUnknown)) std::erase_if(readings, isUnknown);
    }
    readings.resize(std::min(readings.size(), kMaxReadings));
    return readings;
}

/// The segments that say something about the interval: not those that were replaced, nor tombstones.
std::set<SegmentId> segmentsIn(DataSourceView& view, const Interval& interval, Millis now) {
    std::set<SegmentId> ids;
    const auto add = [&](const SegmentSummary& segment) {
        if (segment.id.interval.overlaps(interval) && !segment.isTombstone && view.replacementsOf(segment.id).empty())
            ids.insert(segment.id);
    };
    if (view.used()) {
        for (const UsedSegment& segment : *view.used()) {
            if (!segment.isOvershadowed) add(segment);
        }
    }
    if (view.unused()) {
        // Of several unused versions of one interval, the newest stands for all.
        for (auto each = view.unused()->begin(); each != view.unused()->end(); ++each) {
            SegmentId last = each->first;
            last.partition = INT32_MAX;
            const auto next = view.unused()->upper_bound(last);
            if (next == view.unused()->end() || next->first.interval != last.interval) add(each->second);
        }
    }
    for (const auto& [id, segment] : view.served()) {
        if (view.findServed(id) && !view.findUsed(id)) add(segment);
    }
    std::vector<Interval> covered;
    covered.reserve(ids.size());
    for (const SegmentId& id : ids) covered.push_back(id.interval);
    // What was published or marked used a moment ago is in neither list.
    const std::vector<Interval> gaps = gapsIn(interval, std::move(covered), now);
    if (view.used() && !gaps.empty()) view.readUnpolled({gaps.front().start, gaps.back().end});
    for (const auto& [id, segment] : view.unpolled()) add(segment);
    return ids;
}

/// Widens the interval to whole segments, since Druid lists only those that lie wholly inside.
Interval hullOf(Inquiry& inquiry, Name dataSource, const Interval& interval) {
    const Answer* used = inquiry.ask({Question::Topic::kUsedSegments, inquiry.coordinator(), dataSource});
    Interval hull{interval.start - interval.start % kDay, interval.end + (kDay - interval.end % kDay) % kDay};
    if (!used) return hull;
    for (const UsedSegment& segment : used->segments) {
        if (segment.id.interval.overlaps(interval))
            hull = {std::min(hull.start, segment.id.interval.start), std::max(hull.end, segment.id.interval.end)};
    }
    return hull.clippedTo(kEternity);
}

}  // namespace

Explanation explain(Inquiry& inquiry, const std::vector<SegmentId>& readings, const ProbeOutcomes& probes) {
    if (inquiry.snapshot().isStandalone) return explainStandalone(inquiry.snapshot(), readings);
    noteGapsInSnapshot(inquiry);
    PlacementModel model(inquiry);
    const CoordinatorState coordinator = CoordinatorState::of(model);
    std::optional<Explanation> likeliest;
    for (const SegmentId& id : plausible(inquiry, readings)) {
        DataSourceView view(model, coordinator, id.dataSource, id.interval, id);
        SegmentWalk walk(model, coordinator, view, probes);
        Trail trail = walk.follow(id);
        const bool exists = trail.standing.segment.numBytes >= 0;
        if (exists || !likeliest) likeliest = explanationOf(model, coordinator, std::move(trail));
        if (exists) break;
    }
    return std::move(*likeliest);
}

RangeExplanation explain(Inquiry& inquiry, Name dataSource, const Interval& interval, const ProbeOutcomes& probes) {
    if (inquiry.snapshot().isStandalone) return explainStandalone(inquiry, dataSource, interval);
    noteGapsInSnapshot(inquiry);
    RangeExplanation range{dataSource, interval};
    const Interval hull = hullOf(inquiry, dataSource, interval);
    PlacementModel model(inquiry);
    const CoordinatorState coordinator = CoordinatorState::of(model);
    if (!inquiry.isComplete()) return range;
    DataSourceView view(model, coordinator, dataSource, hull, std::nullopt);
    const bool isOwnListCut = view.isUnusedListCut();
    view.readUnused(Interval{interval.start - kWidestSegment, interval.end + kWidestSegment}.clippedTo(kEternity));
    if (isOwnListCut)
        inquiry.noteUnknown(
            "There are more unused segments in this range than one call lists. Ask about a shorter range.");
    SegmentWalk walk(model, coordinator, view, probes);
    if (!inquiry.isComplete()) return range;

    std::map<std::pair<int, Name>, SegmentGroup> groups;
    std::vector<Interval> covered;
    for (const SegmentId& id : segmentsIn(view, interval, inquiry.now())) {
        Trail trail = walk.follow(id);
        const Cause* root = trail.causes.empty() ? nullptr : &trail.causes.front();
        const int rank = root ? static_cast<int>(root->kind) : trail.isHealthy ? INT32_MAX : INT32_MAX - 1;
        SegmentGroup& group = groups[{rank, root ? root->place : Name()}];
        group.segments.push_back(id);
        group.numBytes += std::max<int64_t>(trail.standing.segment.numBytes, 0);
        if (group.segments.size() == 1) group.example = explanationOf(model, coordinator, std::move(trail));
        covered.push_back(id.interval);
    }
    for (auto& [key, group] : groups) range.groups.push_back(std::move(group));
    range.gaps = gapsIn(interval, std::move(covered), inquiry.now());
    if (!range.gaps.empty()) range.gapCause = gapCause(inquiry, view, coordinator, range.gaps);
    range.unknowns = inquiry.unknowns();
    range.isHealthy = healthOf(range);
    return range;
}

}  // namespace henge
