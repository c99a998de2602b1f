#include "core/diagnosis/GapCause.h"

#include <algorithm>
#include "core/base/Text.h"
#include "core/base/TypedTime.h"
#include "core/diagnosis/Sentences.h"
#include "core/diagnosis/Standing.h"

namespace henge {

namespace {

using enum Question::Topic;

/// What one source adds to the evidence, and the fix if it shows one.
struct Clue {
    std::string evidence;
    std::string fix;
};

Clue readSupervisors(const Json& list, Name dataSource) {
    for (const Json& each : list.asArray()) {
        if (each["id"] != Json(dataSource.str()) && each["dataSource"] != Json(dataSource.str())) continue;
        const std::string id = quoted(Name(each.text("id")));
        const std::string state =
            each.optionalText("detailedState").value_or(each.optionalText("state").value_or("in an unknown state"));
        if (each.flagOr("suspended", false))
            return {fmt::format(" The supervisor {} is suspended.", id), fmt::format("Resume the supervisor {}.", id)};
        if (!each.flagOr("healthy", true))
            return {fmt::format(" The supervisor {} is unhealthy: {}.", id, state),
                    fmt::format("Read recentErrors in the status of the supervisor {}, and clear them.", id)};
        return {fmt::format(" The supervisor {} is healthy ({}).", id, state)};
    }
    return {" It has no supervisor."};
}

Clue readTasks(const Json& list) {
    std::vector<const Json*> tasks;
    for (const Json& task : list.asArray()) {
        if (task["type"] != "kill" && task["type"] != "compact") tasks.push_back(&task);
    }
    if (tasks.empty()) return {" The Overlord lists no recent ingestion task for it."};
    std::ranges::sort(tasks, std::greater(), [](const Json* task) { return task->text("createdTime"); });
    const auto hasStatus = [](const char* status) {
        return [status](const Json* task) { return (*task)["statusCode"] == status; };
    };
    const auto numFailed = std::ranges::count_if(tasks, hasStatus("FAILED"));
    const auto numRunning = std::ranges::count_if(tasks, hasStatus("RUNNING"));
    Clue clue{fmt::format(" Of its {}, {} failed and {} {} still to end; the newest is from {}.",
                          countOf(std::ssize(tasks), "recent ingestion task"),
                          numFailed == 0 ? "none" : formatCount(numFailed),
                          numRunning == 0 ? "none" : formatCount(numRunning), numRunning > 1 ? "are" : "is",
                          formatMoment(parseTime(tasks.front()->text("createdTime"))))};

    if (numFailed > 0) {
        const Json& task = **std::ranges::find_if(tasks, hasStatus("FAILED"));
        clue.evidence += fmt::format(" The task {} failed with {}", task.text("id"),
                                     quotation(task.optionalText("errorMsg").value_or("")));
        clue.fix = fmt::format("Read the log of the task {}, clear its error, and ingest the interval again.",
                               task.text("id"));
    } else if (numRunning > 0) {
        clue.fix = "Wait for the running tasks, if they cover this time: a batch task publishes only when it ends.";
    }
    return clue;
}

Clue readNeighbours(const std::vector<UsedSegment>& used, const Interval& gap) {
    std::optional<Millis> before;
    std::optional<Millis> after;
    for (const UsedSegment& segment : used) {
        const Interval& interval = segment.id.interval;
        if (segment.isTombstone && !segment.isOvershadowed && interval.overlaps(gap)) {
            return {fmt::format(" The tombstone {} covers it: an ingestion replaced this time and had no rows for it.",
                                segment.id.str()),
                    "If that was a mistake, ingest the interval again; or mark the tombstone unused and the older "
                    "version used."};
        }
        if (segment.isTombstone) continue;
        if (interval.end <= gap.start) before = std::max(before.value_or(interval.end), interval.end);
        if (interval.start >= gap.end) after = std::min(after.value_or(interval.start), interval.start);
    }
    if (before && !after) return {fmt::format(" The newest used segment ends at {}.", formatMoment(*before))};
    if (after && !before) return {fmt::format(" The oldest used segment begins at {}.", formatMoment(*after))};
    return {before ? " There are used segments before and after." : ""};
}

}  // namespace

std::vector<Interval> gapsIn(const Interval& interval, std::vector<Interval> covered, Millis now) {
    const Millis end = interval.start < now ? std::min(interval.end, now) : interval.end;
    std::vector<Interval> gaps;
    Millis position = interval.start;
    for (const Interval& each : condensed(std::move(covered))) {
        if (position < std::min(each.start, end)) gaps.push_back({position, std::min(each.start, end)});
        position = std::max(position, each.end);
    }
    if (position < end) gaps.push_back({position, end});
    return gaps;
}

Cause gapCause(Inquiry& inquiry, const DataSourceView& view, const CoordinatorState& coordinator,
               const std::vector<Interval>& gaps) {
    const Name dataSource = view.dataSource();
    const std::string when = listOf(gaps, [](const Interval& gap) { return formatRange(gap); }) + " UTC";
    if (!view.used()) {
        Cause cause = coordinator.causes.empty() ? Cause{CauseKind::kUnexplained, Certainty::kSuspected, "",
                                                         "Run this again from where the Coordinator can be read."}
                                                 : coordinator.causes.front();
        cause.evidence = std::string(trimmed(fmt::format(
            "No segment is known to be served for {}, and the metadata cannot be read. {}", when, cause.evidence)));
        return cause;
    }
    Cause cause{CauseKind::kNoSegments, view.unused() ? Certainty::kObserved : Certainty::kSuspected,
                view.unused()
                    ? fmt::format("{} has no segment with rows for {}, used or unused.", quoted(dataSource), when)
                    : fmt::format("{} has no used segment with rows for {}. Its unused segments cannot be listed.",
                                  quoted(dataSource), when)};
    cause.evidence += unknownDataSourceRemark(inquiry, dataSource) + permissionCaveat(inquiry);
    const auto take = [&](const std::optional<Clue>& clue) {
        if (!clue) return;
        cause.evidence += clue->evidence;
        if (cause.fix.empty()) cause.fix = clue->fix;
    };
    take(readNeighbours(*view.used(), {gaps.front().start, gaps.back().end}));
    if (const RuleBook* book = view.unused() ? nullptr : inquiry.rules()) {
        const RuleChain chain(*book, dataSource, inquiry.coordinatorNow());
        const PlacedRule* rule = chain.match(gaps.front());
        if (rule && rule->rule->effect == Rule::Effect::kDrop)
            take(Clue{fmt::format(" {} would have marked segments there unused.", capitalized(rule->title())),
                      "Change that rule, and then mark the interval used."});
        cause.offers.push_back({"Mark the interval used", Action(MarkSegments{dataSource, true, {}, gaps.front()})});
    }
    if (inquiry.overlord().isEmpty())
        take(Clue{" No Overlord leads, so nothing is being ingested.", "Start an Overlord."});
    take(inquiry.read({kSupervisors, inquiry.overlord()}, "the supervisors",
                      [&](const Json& list) { return readSupervisors(list, dataSource); }));
    take(inquiry.read({kTasks, inquiry.overlord(), dataSource}, "the ingestion tasks", readTasks));
    if (cause.fix.empty())
        cause.fix =
            "Check the name, the time zone, and that the source has rows for this time; then ingest the interval.";
    return cause;
}

std::optional<bool> healthOf(const RangeExplanation& range) {
    const auto has = [&](std::optional<bool> health) {
        return std::ranges::any_of(range.groups,
                                   [&](const SegmentGroup& group) { return group.example.isHealthy == health; });
    };
    if (has(false) || !range.gaps.empty()) return false;
    return has(std::nullopt) ? std::nullopt : std::optional(true);
}

}  // namespace henge
