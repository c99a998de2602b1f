#pragma once

#include "core/diagnosis/RuleChain.h"
#include "core/model/ClusterSnapshot.h"

namespace henge {

struct RuleSpan {
    Interval interval;
    /// In the chain; null if none matches.
    const PlacedRule* rule = nullptr;
};

/// `range`, cut wherever another rule wins for a very short segment.
std::vector<RuleSpan> spansOfTime(const RuleChain& chain, const Interval& range);

/// A datasource's used segments over time, by the rule that wins.
struct RuleTimeline {
    static constexpr size_t kNumBins = 240;

    struct Share {
        std::string title;
        Rule::Effect effect = Rule::Effect::kUnknown;
        /// All that it wins, in `range` or not.
        Holding segments;
        /// For each of the equal parts of `range`. A segment's bytes are spread evenly over its interval.
        std::vector<double> bytes = std::vector<double>(kNumBins);
        /// Where it wins for a very short segment.
        std::vector<Interval> times;
    };

    Interval range;
    Millis now = 0;
    Millis date = 0;
    /// The datasource's rules, then the defaults, then one for what no rule matches.
    std::vector<Share> shares;
};

/// For the defaults, it shows the segments of all datasources that their own rules pass on. It reaches back by
/// `lookBack` from now, or else to the first segment.
RuleTimeline traceRules(const SegmentTable& segments, const RuleBook& book, Name dataSource, Millis now, Millis date,
                        std::optional<Millis> lookBack);

}  // namespace henge
