#pragma once

#include "core/base/TimeZone.h"
#include "core/diagnosis/Explanation.h"

class QString;
class QWidget;

namespace henge {

class Commands;

/// A range's explanation, with what takes too long to work out on the GUI thread.
struct ExplainedRange : RangeExplanation {
    explicit ExplainedRange(RangeExplanation explanation);

    /// For each group, the times that its segments cover.
    std::vector<std::vector<Interval>> coverage;
};

/// A timeline, then the gaps, a card for each group, and the unknowns. `zoneName` names `zone`.
QWidget* makeRangeReport(const std::shared_ptr<const ExplainedRange>& range, const TimeZone& zone,
                         const QString& zoneName, Commands& commands);

}  // namespace henge
