#include <algorithm>
#include "core/base/Units.h"
#include "core/diagnosis/RuleChain.h"
#include "core/operations/actions/KillPolicy.h"
#include "core/operations/actions/Planning.h"
#include "core/operations/actions/Visibility.h"

namespace henge {

namespace {

/// The metadata store's view of the segments to mark, and of their neighbours.
struct Candidates {
    std::vector<SegmentSummary> used;
    std::vector<SegmentSummary> toMark;
    std::vector<SegmentId> alreadySo;
    std::vector<SegmentId> vanished;
};

Candidates readCandidates(Planner& planner, const MarkSegments& mark) {
    Candidates candidates{planner.usedAround(mark.segments)};
    std::vector<SegmentId> notUsed;
    for (const SegmentId& id : mark.segments) {
        const SegmentSummary* record = findRecord(candidates.used, id);
        if (!record) {
            notUsed.push_back(id);
        } else if (mark.isUsed) {
            candidates.alreadySo.push_back(id);
        } else {
            candidates.toMark.push_back(*record);
        }
    }
    const auto unused = planner.unusedAmong(notUsed);
    for (const SegmentId& id : notUsed) {
        const SegmentSummary* record = unused ? findRecord(*unused, id) : nullptr;
        if (unused && !record) {
            if (!planner.isUndo) fail(ErrorCode::kInvalidInput, "The metadata store has no segment {}.", id.str());
            candidates.vanished.push_back(id);
        } else if (mark.isUsed) {
            // Without a record it counts as complete, which is the case that hides most.
            candidates.toMark.push_back(record ? *record : SegmentSummary{id});
        } else {
            candidates.alreadySo.push_back(id);
        }
    }
    if (planner.isUndo && candidates.vanished.size() == mark.segments.size())
        fail(ErrorCode::kUnavailable, "The segments are no longer in the metadata store: they have been killed.");
    return candidates;
}

std::string whenNoticed(Inquiry& inquiry) {
    return fmt::format("The Coordinator sees this within {}, and acts on it {}.",
                       formatAge(std::max(metadataPollPeriod(inquiry), kSecond)), whenCoordinatorActs(inquiry));
}

void judgeUnused(Inquiry& inquiry, const Candidates& candidates, std::vector<SegmentId>& ids, Plan& plan) {
    for (const SegmentSummary& segment : candidates.toMark) ids.push_back(segment.id);
    const std::string timing = whenNoticed(inquiry);
    Plan deadline;
    noteUndoDeadline(inquiry, ids, deadline);
    if (!inquiry.isComplete()) return;

    const Visibility used(candidates.used);
    const Visibility usedAfter = used.without(ids);
    const Visibility served(servedBeside(inquiry.snapshot(), ids));
    const Visibility servedAfter = served.without(ids);
    std::vector<SegmentId> lost;
    std::vector<SegmentId> replaced;
    for (const SegmentId& id : ids)
        (usedAfter.overshadows(id) && servedAfter.overshadows(id) ? replaced : lost).push_back(id);

    if (!lost.empty()) {
        plan.endanger(std::ssize(lost),
                      fmt::format("Every copy of {} is dropped. Queries then succeed without those rows.",
                                  describeSegments(lost)));
    }
    if (const auto siblings = unionOf(used.recedingIn(usedAfter), served.recedingIn(servedAfter)); !siblings.empty()) {
        plan.endanger(std::ssize(siblings),
                      fmt::format("This also hides {}: a version that lacks a core partition answers nothing.",
                                  describeSegments(siblings)));
    }
    if (const auto older = usedAfter.recedingIn(used); !older.empty())
        plan.warn(
            fmt::format("An older version that is still used answers in their place: {}.", describeSegments(older)));
    if (!replaced.empty()) plan.note(fmt::format("Newer versions already answer for {}.", describeSegments(replaced)));
    plan.undoDeadline = deadline.undoDeadline;
    std::ranges::move(deadline.consequences, std::back_inserter(plan.consequences));
    plan.note(timing);
}

/// Says what the rules will make of segments that become used.
void judgeRules(Inquiry& inquiry, const std::vector<SegmentId>& ids, Plan& plan) {
    const RuleBook* book = inquiry.rules();
    if (!book) return;
    const RuleChain chain(*book, ids.front().dataSource, inquiry.coordinatorNow());
    std::map<const PlacedRule*, std::vector<SegmentId>> byRule;
    for (const SegmentId& id : ids) byRule[chain.match(id.interval)].push_back(id);
    std::vector<SegmentId> dropped;
    for (const auto& [placed, matched] : byRule) {
        const std::string which = describeSegments(matched);
        if (!placed) {
            plan.warn(fmt::format("No rule matches {}, so nothing gets loaded.", which));
        } else if (placed->rule->effect == Rule::Effect::kDrop) {
            plan.warn(
                fmt::format("The Coordinator will undo this for {} {}, because {} matches. Change the rules first.",
                            which, whenCoordinatorActs(inquiry), placed->title()));
            dropped = unionOf(dropped, matched);
        } else if (placed->rule->effect == Rule::Effect::kLoad && Fleet().wantedBy(*placed->rule).empty()) {
            plan.warn(fmt::format("Nothing gets loaded for {}: {} asks for no copy.", which, placed->title()));
        }
    }
    const auto model = std::ranges::find_if(
        chain.rules(), [](const PlacedRule& each) { return !Fleet().wantedBy(*each.rule).empty(); });
    if (dropped.empty() || model == chain.rules().end()) return;
    plan.lastingWay = rulesLoading(*book, ids.front().dataSource, spanOf(dropped), model->rule->copiesByTier);
    plan.lastingWayTitle = "Add a load rule first";
}

void judgeUsed(Inquiry& inquiry, const Candidates& candidates, std::vector<SegmentId>& ids, Plan& plan) {
    const std::string timing = whenNoticed(inquiry);
    inquiry.rules();
    if (!inquiry.isComplete()) return;

    const Visibility used(candidates.used);
    const Visibility usedAfter = used.with(candidates.toMark);
    std::vector<SegmentId> skipped;
    std::vector<SegmentId> incomplete;
    Holding marked;
    for (const SegmentSummary& segment : candidates.toMark) {
        if (usedAfter.overshadows(segment.id)) {
            skipped.push_back(segment.id);
            continue;
        }
        ids.push_back(segment.id);
        marked.add(1, segment.numBytes);
        if (!usedAfter.answers(segment.id)) incomplete.push_back(segment.id);
    }
    if (const auto hidden = used.recedingIn(usedAfter); !hidden.empty()) {
        plan.endanger(std::ssize(hidden), fmt::format("A higher version comes back and hides the data of {}. What it "
                                                      "covers wholly, the Coordinator then marks unused.",
                                                      describeSegments(hidden)));
    }
    if (!skipped.empty()) {
        const std::string cause = fmt::format(
            "Druid skips {}, which a higher version overshadows. To roll back, mark that version unused first.",
            describeSegments(skipped));
        if (ids.empty() && candidates.alreadySo.empty()) fail(ErrorCode::kInvalidInput, "{}", cause);
        plan.warn(cause);
    }
    if (ids.empty()) return;
    judgeRules(inquiry, ids, plan);
    if (!incomplete.empty())
        plan.warn(fmt::format("Queries will not reach {} until the other core partitions are used too.",
                              describeSegments(incomplete)));
    plan.note(fmt::format("This brings back {}{}. {}", describeSegments(ids),
                          marked.numBytes > 0 ? ", " + formatBytes(marked.numBytes) : "", timing));
}

/// For a release that cannot list unused segments.
Plan planBlindly(Planner& planner, const MarkSegments& mark) {
    const auto used = planner.records.used(planner.coordinatorUrl(), mark.dataSource, {*mark.interval});
    std::vector<SegmentId> ids;
    ids.reserve(used.size());
    for (const SegmentSummary& segment : used) ids.push_back(segment.id);
    return planner.judge([&](Inquiry& inquiry, Plan& plan) {
        plan.change = mark;
        plan.warn(
            "This release of Druid cannot list unused segments, so what comes back shows only afterwards. Only "
            "segments wholly inside the interval count.");
        if (!ids.empty())
            plan.endanger(std::ssize(ids),
                          fmt::format("A higher version may come back and hide {}.", describeSegments(ids)));
        if (const RuleBook* book = inquiry.rules()) {
            const RuleChain chain(*book, mark.dataSource, inquiry.coordinatorNow());
            for (const PlacedRule& placed : chain.rules()) {
                if (placed.rule->effect == Rule::Effect::kDrop && placed.window.overlaps(*mark.interval))
                    plan.warn(fmt::format("The Coordinator will undo this wherever {} matches.", placed.title()));
                if (placed.window.contains(*mark.interval)) break;
            }
        }
        plan.note(whenNoticed(inquiry));
    });
}

}  // namespace

Plan planChange(Planner& planner, const MarkSegments& change) {
    planner.requireCluster("Marking segments");
    if (change.interval) return planBlindly(planner, change);
    const Candidates candidates = readCandidates(planner, change);
    return planner.judge([&](Inquiry& inquiry, Plan& plan) {
        MarkSegments narrowed{change.dataSource, change.isUsed};
        if (!candidates.toMark.empty())
            (change.isUsed ? judgeUsed : judgeUnused)(inquiry, candidates, narrowed.segments, plan);
        plan.change = std::move(narrowed);
        if (!candidates.vanished.empty())
            plan.warn(fmt::format("Killed since, and beyond undo: {}.", describeSegments(candidates.vanished)));
        if (!candidates.alreadySo.empty())
            plan.note(fmt::format("{}: {}.", change.isUsed ? "Already used" : "Not among the used segments",
                                  describeSegments(candidates.alreadySo)));
    });
}

}  // namespace henge
