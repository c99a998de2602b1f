#include "core/diagnosis/forecast/RuleTimeline.h"

namespace henge {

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

}  // namespace henge
