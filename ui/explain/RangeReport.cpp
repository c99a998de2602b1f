#include "ui/explain/RangeReport.h"

#include "core/base/TypedTime.h"
#include "core/base/Units.h"
#include "ui/base/Commands.h"
#include "ui/base/Wording.h"
#include "ui/explain/CauseView.h"
#include "ui/explain/Headline.h"
#include "ui/explain/SegmentList.h"
#include "ui/explain/Strip.h"
#include "ui/widgets/FlowLayout.h"

namespace henge {

namespace {

std::string headlineOf(const RangeExplanation& range) {
    int64_t numAll = 0;
    int64_t numFaulty = 0;
    for (const SegmentGroup& group : range.groups) {
        numAll += std::ssize(group.segments);
        if (!group.example.causes.empty()) numFaulty += std::ssize(group.segments);
    }
    if (numAll == 0 && !range.gaps.empty()) return std::string(titleOf(CauseKind::kNoSegments));
    const std::string gaps = countOf(std::ssize(range.gaps), "gap");
    if (numFaulty > 0) {
        const std::string which = numFaulty == numAll ? countOf(numAll, "segment")
                                                      : formatCount(numFaulty) + " of " + countOf(numAll, "segment");
        return which + (numFaulty == 1 ? " has a fault" : " have a fault") +
               (range.gaps.empty() ? "" : ", and the range has " + gaps);
    }
    if (!range.gaps.empty()) return "The range has " + gaps;
    return range.isHealthy ? "All of it is where it should be" : kNotAllChecked;
}

QString titleOfGroup(const SegmentGroup& group) {
    if (!group.example.causes.empty()) return toQt(titleOf(group.example.causes.front()));
    return group.example.isHealthy ? "Where they should be" : kNotAllChecked;
}

QString sizeOfGroup(const SegmentGroup& group) {
    return toQt(countOf(std::ssize(group.segments), "segment") + " (" + formatBytes(group.numBytes) + ")");
}

QString listOfGaps(const std::vector<Interval>& gaps, const TimeZone& zone) {
    std::vector<std::string> texts;
    texts.reserve(gaps.size());
    for (const Interval& gap : gaps) texts.push_back(formatRange(gap, zone));
    return toQt(listed(texts));
}

QWidget* makeKey(Tone tone, const QString& text) {
    auto* sample = new Strip({0, 1}, {{{{0, 1}}, tone}}, 12);
    sample->setFixedWidth(14);
    QHBoxLayout* row = makeRow(4);
    row->addWidget(sample);
    row->addWidget(makeLabel(text, "muted"));
    return wrapLayout(row);
}

void addTimeline(QVBoxLayout& body, const ExplainedRange& range, const TimeZone& zone) {
    std::vector<Strip::Band> bands{{range.gaps, Tone::kPlain, "No segment exists"}};
    const Interval future = range.interval.clippedTo({now(), kEternity.end});
    if (!future.isEmpty()) bands.push_back({{future}, Tone::kMuted, "Still to come"});
    std::map<Tone, int64_t> counts;
    // The faults come first, and must be painted last.
    for (size_t index = range.groups.size(); index-- > 0;) {
        const SegmentGroup& group = range.groups[index];
        bands.push_back({range.coverage[index], healthTone(group.example.isHealthy), titleOfGroup(group)});
        counts[bands.back().tone] += std::ssize(group.segments);
    }
    QVBoxLayout* timeline = makeColumn(4);
    timeline->addWidget(new Strip(range.interval, std::move(bands), 24));
    QHBoxLayout* ends = makeRow();
    ends->addWidget(makeLabel(toQt(formatBriefTime(zone.toLocal(range.interval.start))), "muted"), 1);
    ends->addWidget(makeLabel(toQt(formatBriefTime(zone.toLocal(range.interval.end))), "muted"));
    timeline->addLayout(ends);
    body.addLayout(timeline);

    auto* keys = new FlowLayout;
    keys->setSpacing(16);
    for (const auto& [tone, words] :
         {std::pair{Tone::kBad, " with a fault"}, {Tone::kWarning, " not fully checked"}, {Tone::kGood, " in place"}}) {
        if (counts[tone] > 0) keys->addWidget(makeKey(tone, toQt(countOf(counts[tone], "segment")) + words));
    }
    if (!range.gaps.empty()) keys->addWidget(makeKey(Tone::kPlain, toQt(countOf(std::ssize(range.gaps), "gap"))));
    if (!future.isEmpty()) keys->addWidget(makeKey(Tone::kMuted, "Still to come"));
    body.addLayout(keys);
}

QWidget* makeGroupCard(const std::shared_ptr<const ExplainedRange>& range, const SegmentGroup& group,
                       Commands& commands) {
    const bool hasCause = !group.example.causes.empty();
    const QString hint = hasCause && group.segments.size() > 1 ? ". The evidence is that of the first" : "";
    const QString remark = sizeOfGroup(group) + hint + (group.segments.size() == 1 ? ". Click it" : ". Click one") +
                           " below for its chain.";
    auto* card = hasCause ? new CauseCard(commands, group.example.causes.front(), Tone::kBad, remark)
                          : new CauseCard(healthTone(group.example.isHealthy), titleOfGroup(group), remark);
    ListTable<SegmentId>* list = makeSegmentList(commands);
    showInSegmentList(*list, {range, &group.segments});
    card->body().addWidget(list);
    return card;
}

}  // namespace

ExplainedRange::ExplainedRange(RangeExplanation explanation) : RangeExplanation(std::move(explanation)) {
    for (const SegmentGroup& group : groups) {
        std::vector<Interval> intervals;
        intervals.reserve(group.segments.size());
        for (const SegmentId& id : group.segments) intervals.push_back(id.interval);
        coverage.push_back(condensed(std::move(intervals)));
    }
}

QWidget* makeRangeReport(const std::shared_ptr<const ExplainedRange>& range, const TimeZone& zone,
                         const QString& zoneName, Commands& commands) {
    auto* headline =
        new Headline(range->isHealthy, toQt(headlineOf(*range)),
                     toQt(range->dataSource.str() + "  ·  " + formatRange(range->interval, zone)) + ' ' + zoneName);
    if (!range->groups.empty() || !range->gaps.empty()) addTimeline(headline->body(), *range, zone);
    QVBoxLayout* column = makeColumn();
    column->addWidget(headline);
    if (!range->gaps.empty()) {
        const QString where = "Nothing covers " + listOfGaps(range->gaps, zone) + " (" + zoneName + ").";
        column->addWidget(range->gapCause
                              ? new CauseCard(commands, *range->gapCause, Tone::kBad, where)
                              : new CauseCard(Tone::kWarning, toQt(titleOf(CauseKind::kNoSegments)), where));
    }
    for (const SegmentGroup& group : range->groups) column->addWidget(makeGroupCard(range, group, commands));
    if (!range->unknowns.empty()) column->addWidget(makeUnknownsCard(range->unknowns));
    column->addStretch(1);
    return wrapLayout(column);
}

}  // namespace henge
