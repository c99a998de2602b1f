#include "core/diagnosis/forecast/RuleTimeline.h"

#include "core/diagnosis/forecast/Rulings.h"

namespace henge {

namespace {

Interval rangeToShow(const std::vector<const SegmentRow*>& rows, Millis now, Millis date,
                     std::optional<Millis> lookBack) {
    Interval range{now - lookBack.value_or(kDay), date};
    for (const SegmentRow* row : rows) {
        const Interval& interval = row->id.interval;
        if (!lookBack && interval.start > kEternity.start) range.start = std::min(range.start, interval.start);
        if (!lookBack && interval.end < kEternity.end) range.end = std::max(range.end, interval.end);
    }
    if (rows.empty() && !lookBack) range.start = now - 90 * kDay;
    const Millis margin = range.end / 25 - range.start / 25;
    return Interval{range.start - margin / 2, range.end + margin}.clippedTo(kEternity);
}

void spread(const SegmentRow& row, const Interval& range, std::vector<double>& bins) {
    if (!range.overlaps(row.id.interval)) return;
    const double binLength = static_cast<double>(range.end - range.start) / RuleTimeline::kNumBins;
    const Interval shown = row.id.interval.clippedTo(range);
    const double first = static_cast<double>(shown.start - range.start) / binLength;
    const double last = static_cast<double>(shown.end - range.start) / binLength;
    const double bytesPerBin =
        row.numBytes * binLength / static_cast<double>(row.id.interval.end - row.id.interval.start);
    for (auto bin = static_cast<size_t>(first); bin < bins.size() && static_cast<double>(bin) < last; ++bin)
        bins[bin] += bytesPerBin * (std::min(last, bin + 1.0) - std::max(first, static_cast<double>(bin)));
}

}  // namespace

std::vector<RuleSpan> spansOfTime(const RuleChain& chain, const Interval& range) {
    std::vector<Millis> edges{range.end};
    for (const PlacedRule& each : chain.rules()) {
        for (const Millis edge : {each.window.start, each.window.end}) edges.push_back(std::min(edge, range.end));
    }
    std::ranges::sort(edges);
    std::vector<RuleSpan> spans;
    Millis start = range.start;
    for (const Millis end : edges) {
        if (end <= start) continue;
        const PlacedRule* rule = chain.match({start, end});
        if (spans.empty() || spans.back().rule != rule) spans.push_back({{start, end}, rule});
        spans.back().interval.end = start = end;
    }
    return spans;
}

RuleTimeline traceRules(const SegmentTable& segments, const RuleBook& book, Name dataSource, Millis now, Millis date,
                        std::optional<Millis> lookBack) {
    const bool isDefaults = dataSource == book.defaultsKey;
    std::vector<const SegmentRow*> rows;
    for (const auto& chunk : segments.chunks()) {
        for (const SegmentRow& row : *chunk) {
            if (row.usage == Usage::kUsed && (isDefaults || row.id.dataSource == dataSource)) rows.push_back(&row);
        }
    }
    RuleTimeline timeline{rangeToShow(rows, now, date, lookBack), now, date};
    const RuleChain chain(book, dataSource, date);
    for (const PlacedRule& each : chain.rules()) timeline.shares.push_back({each.title(), each.rule->effect});
    timeline.shares.push_back({"no rule"});
    const size_t numOwn = isDefaults ? 0 : book.of(dataSource).size();
    const auto shareOf = [&](const PlacedRule* placed) -> RuleTimeline::Share& {
        return placed ? timeline.shares[(placed->isDefault ? numOwn : 0) + placed->number - 1] : timeline.shares.back();
    };

    for (const RuleSpan& span : spansOfTime(chain, timeline.range)) shareOf(span.rule).times.push_back(span.interval);
    const Rulings rulings(rows, book, now, date);
    for (size_t row = 0; row < rows.size(); ++row) {
        const PlacedRule* placed = rulings.of(row);
        if (isDefaults && placed && !placed->isDefault) continue;
        shareOf(placed).segments.add(1, rows[row]->numBytes);
        spread(*rows[row], timeline.range, shareOf(placed).bytes);
    }
    return timeline;
}

}  // namespace henge
