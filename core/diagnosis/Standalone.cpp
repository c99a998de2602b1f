#include "core/diagnosis/Standalone.h"

#include <algorithm>
#include "core/base/TypedTime.h"
#include "core/diagnosis/GapCause.h"
#include "core/diagnosis/Sentences.h"

namespace henge {

namespace {

using enum ChainLink::State;

std::optional<Cause> whyNotAnswering(const ClusterSnapshot& snapshot, const SegmentId& id, const SegmentRow* row) {
    if (row && row->usage != Usage::kOvershadowed) return std::nullopt;
    if (row) {
        return Cause{
            CauseKind::kOvershadowed,
            Certainty::kDerived,
            "The embedded node also holds a newer version for its whole interval, and that one answers queries.",
            "None, or drop the newer version.",
            {{"Drop this one", Action(DropSegments{{id}})}}};
    }
    const auto entry = std::ranges::find(*snapshot.queue, std::optional(id), &QueueEntry::segment);
    if (entry == snapshot.queue->end() || entry->action == SegmentAction::kDrop)
        return Cause{CauseKind::kNotInMetadata, Certainty::kObserved,
                     "The embedded node neither holds it nor is loading it.",
                     "Load its files, or connect to the cluster that has it."};
    if (entry->stage == QueueEntry::Stage::kFailed) return failedEntryCause(*entry);
    const bool isWorking = entry->stage == QueueEntry::Stage::kWorking;
    return Cause{
        isWorking ? CauseKind::kLoadInProgress : CauseKind::kWaitingInQueue, Certainty::kObserved,
        isWorking ? "The embedded node is loading it." : "It is in the embedded node's queue, behind other loads.",
        "Wait."};
}

}  // namespace

Cause failedEntryCause(const QueueEntry& entry) {
    return {CauseKind::kLoadFailing, Certainty::kObserved, entry.failure,
            "Clear that cause, and retry the load from the queue."};
}

Explanation explainStandalone(const ClusterSnapshot& snapshot, const std::vector<SegmentId>& readings) {
    const auto held =
        std::ranges::find_if(readings, [&](const SegmentId& id) { return snapshot.segments.find(id) != nullptr; });
    const SegmentId& id = held == readings.end() ? readings.front() : *held;
    const SegmentRow* row = snapshot.segments.find(id);
    const std::optional<Cause> cause = whyNotAnswering(snapshot, id, row);
    Explanation explanation{.segment = id, .numBytes = row ? row->numBytes : -1, .isHealthy = !cause};
    explanation.chain = {{Step::kPublished, kHolds, "Given by you"},
                         {Step::kRule, kSkipped, "No rules here"},
                         {Step::kCoordinator, kSkipped, "No Coordinator here"},
                         {Step::kServers, kHolds, "The embedded node"},
                         {Step::kQueue, row ? kHolds : kBlocked, row ? "Nothing to load" : "Not queued"},
                         {Step::kServed, row ? kHolds : kBlocked, row ? "1 copy" : "No copy"},
                         {Step::kRouted, cause ? kBlocked : kHolds, cause ? "Not read by queries" : "Read by queries"}};
    if (cause) {
        const Step step = stepOf(cause->kind);
        explanation.chain[static_cast<size_t>(step)] = {step, kBroken, std::string(titleOf(cause->kind))};
        explanation.causes.push_back(*cause);
    }
    for (const ServerState& server : snapshot.servers) {
        explanation.verdicts.push_back(
            {server.name, server.tier, row ? Verdict::kServes : Verdict::kEligible,
             fmt::format("{} of {} used", formatBytes(server.served.numBytes), formatBytes(server.maxBytes))});
    }
    return explanation;
}

RangeExplanation explainStandalone(Inquiry& inquiry, Name dataSource, const Interval& interval) {
    RangeExplanation range{dataSource, interval};
    SegmentGroup group;
    std::vector<Interval> covered;
    for (const auto& chunk : inquiry.snapshot().segments.chunks()) {
        for (const SegmentRow& row : *chunk) {
            if (row.id.dataSource != dataSource || !row.id.interval.overlaps(interval) ||
                row.usage == Usage::kOvershadowed)
                continue;
            group.segments.push_back(row.id);
            group.numBytes += row.numBytes;
            covered.push_back(row.id.interval);
        }
    }
    if (!group.segments.empty()) {
        group.example = explainStandalone(inquiry.snapshot(), {group.segments.front()});
        range.groups.push_back(std::move(group));
    }
    range.gaps = gapsIn(interval, std::move(covered), inquiry.now());
    if (!range.gaps.empty()) {
        range.gapCause = {CauseKind::kNoSegments, Certainty::kObserved,
                          fmt::format("The embedded node holds no segment of {} for {} UTC.", quoted(dataSource),
                                      listOf(range.gaps, [](const Interval& gap) { return formatRange(gap); })),
                          "Load segments for that time, or connect to the cluster that has them."};
    }
    range.isHealthy = healthOf(range);
    return range;
}

}  // namespace henge
