#include "core/diagnosis/Standing.h"

#include <algorithm>
#include "core/base/Nearest.h"
#include "core/diagnosis/Sentences.h"

namespace henge {

namespace {

using enum Question::Topic;
using Kind = Standing::Kind;

bool isAbsent(const Answer* answer) { return answer && answer->outcome == Answer::Outcome::kAbsent; }

/// For a segment in neither list. The Coordinator's list of used segments is only as new as its last poll.
Standing lookUp(Inquiry& inquiry, DataSourceView& view, Standing standing) {
    const SegmentId id = standing.segment.id;
    const auto conclude = [&](Kind kind, Certainty certainty = Certainty::kObserved) {
        standing.kind = kind;
        standing.certainty = certainty;
        return standing;
    };
    const bool knowsUnused = view.unused() && !view.isUnusedListCut();
    const bool listsNoUnused =
        isAbsent(inquiry.find({kUnusedSegments, inquiry.coordinator(), id.dataSource, id.interval}));
    if (view.used()->empty()) {
        // Then the call for a single record answers 404 whatever the database holds.
        const auto names = dataSourceNames(inquiry);
        if (names && std::ranges::count(*names, id.dataSource.str()) == 0) return conclude(Kind::kAbsent);
        const bool knowsUnpolled = names && view.readUnpolled(id.interval);
        if (view.unpolled().contains(id)) return {Kind::kUsed, view.unpolled().at(id)};
        if (names && listsNoUnused) return conclude(Kind::kUnused, Certainty::kSuspected);
        return knowsUnused ? conclude(Kind::kAbsent, knowsUnpolled ? Certainty::kObserved : Certainty::kSuspected)
                           : standing;
    }
    for (const Question::Topic topic : {kUsedRecord, kAnyRecord}) {
        if (topic == kAnyRecord && knowsUnused) break;
        const Question question{topic, inquiry.coordinator(), id.dataSource, {}, id.str()};
        const auto record = inquiry.read(question, "the segment's record", SegmentSummary::fromJson);
        if (record && record->id == id) {
            standing.segment = *record;
            return conclude(topic == kUsedRecord ? Kind::kUsed : Kind::kUnused);
        }
        if (!record && !isAbsent(inquiry.find(question))) return standing;
    }
    return conclude(Kind::kAbsent);
}

}  // namespace

Standing Standing::of(Inquiry& inquiry, DataSourceView& view, const SegmentId& id) {
    // This list comes from the database, so it is the newer of the two.
    if (view.unused() && view.unused()->contains(id)) {
        const UnusedSegment& unused = view.unused()->at(id);
        return {.kind = Kind::kUnused, .segment = unused, .unusedSince = unused.since};
    }
    if (const UsedSegment* used = view.findUsed(id))
        return {.kind = used->isOvershadowed ? Kind::kOvershadowed : Kind::kUsed,
                .segment = *used,
                .numStatedCopies = used->numWantedCopies};
    if (view.unpolled().contains(id)) return {Kind::kUsed, view.unpolled().at(id)};
    const ServedSegment* served = view.findServed(id);
    const Standing unknown{.segment = served ? *static_cast<const SegmentSummary*>(served) : SegmentSummary{id, -1}};
    return view.used() ? lookUp(inquiry, view, unknown) : unknown;
}

std::optional<std::vector<std::string>> dataSourceNames(Inquiry& inquiry) {
    return inquiry.read({kAllDataSourceNames, inquiry.coordinator()}, "the names of the datasources",
                        [](const Json& list) {
                            std::vector<std::string> names;
                            for (const Json& name : list.asArray()) names.push_back(name.asString());
                            return names;
                        });
}

std::string permissionCaveat(Inquiry& inquiry) {
    const std::optional<ProcessProperties> settings = inquiry.properties(inquiry.coordinator());
    const bool isOpen = settings && settings->parsed("druid.auth.authorizers").isNull();
    return isOpen ? "" : " Druid filters its lists by permission in silence, so it is absent, or not permitted.";
}

std::string unknownDataSourceRemark(Inquiry& inquiry, Name dataSource) {
    const auto names = dataSourceNames(inquiry);
    if (!names || std::ranges::count(*names, dataSource.str()) > 0) return "";
    const std::optional<std::string> nearest = nearestName(dataSource.str(), *names);
    return fmt::format(" The datasource {} has no segments at all{}.", quoted(dataSource),
                       nearest ? "; " + quoted(Name(*nearest)) + " has" : "");
}

Cause absenceCause(Inquiry& inquiry, DataSourceView& view, const Standing& standing) {
    const SegmentId& id = standing.segment.id;
    const ServedSegment* served = view.findServed(id);
    if (served && !served->tasks.empty()) {
        return {CauseKind::kNotPublished, Certainty::kObserved,
                fmt::format("The metadata store has no record of it, and an ingestion task on {} announces it and "
                            "answers for its rows.",
                            listOf(served->tasks)),
                "None while the task runs: it publishes the segment when it hands off. If that is overdue, check the "
                "task."};
    }
    Cause cause{CauseKind::kNotInMetadata, standing.certainty,
                "The metadata store lists it neither as used nor as unused. A segment that was killed and one that was "
                "never published look alike." +
                    unknownDataSourceRemark(inquiry, id.dataSource) + permissionCaveat(inquiry),
                "Check the id. If it is right, re-ingest the interval or restore the record from a backup."};
    if (served) {
        cause.evidence += fmt::format(" {} serves it all the same, until the Coordinator's next run drops it.",
                                      listOf(served->holders));
        cause.offers.push_back({"Drop it", Action(DropSegments{{id}})});
    }
    return cause;
}

std::optional<Cause> overshadowedCause(Inquiry& inquiry, DataSourceView& view, const Standing& standing) {
    if (standing.kind != Kind::kOvershadowed && standing.kind != Kind::kUnused) return std::nullopt;
    const std::vector<const SegmentSummary*> replacements = view.replacementsOf(standing.segment.id);
    if (standing.kind == Kind::kUnused && replacements.empty()) return std::nullopt;

    Cause cause{CauseKind::kOvershadowed, standing.kind == Kind::kUnused ? Certainty::kDerived : Certainty::kObserved,
                "The Coordinator lists it as overshadowed.",
                "Usually none. To roll back, mark the newer version unused, and this one used."};
    if (!replacements.empty()) {
        const bool isErased = std::ranges::all_of(replacements, &SegmentSummary::isTombstone);
        cause.evidence =
            fmt::format("Its whole interval is covered by {}: {}.",
                        isErased ? "a newer tombstone, which says that there is no data" : "a newer version",
                        listOf(replacements, [](const SegmentSummary* each) { return each->id.str(); }));
        cause.offers.push_back({"Explain the newer segment", ExplainSegment{replacements.front()->id}});
    }
    const DynamicConfig* config = inquiry.config();
    if (standing.kind == Kind::kUnused) {
        cause.evidence += " It has been marked unused.";
    } else if (config) {
        cause.evidence += fmt::format(
            " It is marked unused once its replacement is served and the Coordinator has led for {} "
            "(millisToWaitBeforeDeleting).",
            formatAge(config->overshadowedGrace));
    }
    return cause;
}

Cause unusedCause(const Standing& standing) {
    const SegmentId& id = standing.segment.id;
    const std::string evidence =
        standing.certainty == Certainty::kSuspected
            ? fmt::format(
                  "The datasource {} has only unused segments, and this release of Druid does not list them. So it is "
                  "unused, unless it was killed or never existed.",
                  quoted(id.dataSource))
            : fmt::format("The metadata store lists it as unused{}. No Historical is told to load an unused segment.",
                          standing.unusedSince != 0 ? " since " + formatMoment(standing.unusedSince) : "");
    return {CauseKind::kMarkedUnused,
            standing.certainty,
            evidence,
            "Mark it used (markUsed), before a kill task erases it.",
            {{"Mark used", Action(MarkSegments{id.dataSource, true, {id}})}}};
}

}  // namespace henge
