#include "core/diagnosis/forecast/Rulings.h"

#include <span>
#include "core/model/Timeline.h"

namespace henge {

namespace {

bool isDrop(const PlacedRule* placed) { return placed && placed->rule->effect == Rule::Effect::kDrop; }

/// One datasource's rules over a stretch of time.
struct Passage {
    const RuleBook& book;
    Name dataSource;
    Interval time;
    const RuleChain& first;
    const RuleChain& last;

    const PlacedRule* decide(const Interval& segment) const {
        if (const PlacedRule* now = first.match(segment); isDrop(now) || time.isEmpty()) return now;
        // Only a "dropByPeriod" lets go of a segment again. If it ever wins, it does so just before.
        for (const PlacedRule& each : last.rules()) {
            if (!isDrop(&each) || each.rule->range != Rule::Range::kPeriod || segment.start <= kEternity.start)
                continue;
            const Millis moment = after(segment.start, each.rule->period);
            if (moment <= time.start || moment >= time.end) continue;
            const RuleChain then(book, dataSource, moment);
            if (const PlacedRule* winner = then.match(segment); isDrop(winner))
                return &last.rules()[winner - then.rules().data()];
        }
        return last.match(segment);
    }
};

/// An overshadowed segment comes under the rules once what covered it is unused. Returns whether one was dropped too.
bool uncover(std::span<const SegmentRow* const> rows, const Passage& passage, std::span<const PlacedRule*> rules) {
    std::vector<SegmentSummary> remaining;
    std::vector<size_t> positions;
    for (size_t index = 0; index < rows.size(); ++index) {
        const Usage usage = rows[index]->usage;
        if ((usage != Usage::kUsed && usage != Usage::kOvershadowed) || isDrop(rules[index])) continue;
        remaining.push_back(*rows[index]);
        positions.push_back(index);
    }
    bool hasDropped = false;
    for (const VisiblePart& part : visibleParts(remaining, IncompleteVersions::kHidden)) {
        const size_t index = positions[part.segment];
        if (rows[index]->usage != Usage::kOvershadowed || rules[index]) continue;
        rules[index] = passage.decide(rows[index]->id.interval);
        hasDropped |= isDrop(rules[index]);
    }
    return hasDropped;
}

void decide(std::span<const SegmentRow* const> rows, const Passage& passage, std::span<const PlacedRule*> rules) {
    bool hasOvershadowed = false;
    bool hasDropped = false;
    for (size_t index = 0; index < rows.size(); ++index) {
        const SegmentRow& row = *rows[index];
        hasOvershadowed |= row.usage == Usage::kOvershadowed;
        if (row.usage == Usage::kUsed) rules[index] = passage.decide(row.id.interval);
        hasDropped |= isDrop(rules[index]);
    }
    while (hasOvershadowed && hasDropped) hasDropped = uncover(rows, passage, rules);
}

}  // namespace

Millis after(Millis time, const Period& period) {
    return addMonths(time + (7 * period.weeks + period.days) * kDay + period.clockPart(),
                     12 * period.years + period.months);
}

Rulings::Rulings(const std::vector<const SegmentRow*>& rows, const RuleBook& book, Millis now, Millis date)
    : rules_(rows.size()) {
    for (size_t begin = 0, end = 0; begin < rows.size(); begin = end) {
        const Name dataSource = rows[begin]->id.dataSource;
        while (end < rows.size() && rows[end]->id.dataSource == dataSource) ++end;
        const RuleChain& first = chains_.emplace_back(book, dataSource, now);
        const RuleChain& last = chains_.emplace_back(book, dataSource, date);
        for (const PlacedRule& each : last.rules()) {
            if (each.rule->effect == Rule::Effect::kBroadcast) pinned_.insert(dataSource);
        }
        decide(std::span(rows).subspan(begin, end - begin), {book, dataSource, {now, date}, first, last},
               std::span(rules_).subspan(begin, end - begin));
    }
}

}  // namespace henge
