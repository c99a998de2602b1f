#include "ui/query/TimingTable.h"

#include "ui/base/Wording.h"
#include "ui/models/ClusterCells.h"

namespace henge {

ListTable<TimingLine>* makeStageTable() {
    using enum TableColumn::Kind;
    auto* table = new ListTable<TimingLine>(
        "stageTable",
        {.columns = {{"Stage or segment", kWideId,
                      [](const TimingLine& line) { return subjectCell(line.segment, line.name); }},
                     {"Began", kNumber, [](const TimingLine& line) { return durationCell(line.startMillis); }},
                     {"Took", kNumber, [](const TimingLine& line) { return durationCell(line.millis); }},
                     {"Share", kBar,
                      [](const TimingLine& line) {
                          return Cell{.text = percentText(line.share),
                                      .number = line.share,
                                      .toolTip = line.segment ? "Of the work on all segments, summed over the threads"
                                                              : "Of the query's time",
                                      .bar = line.share};
                      }}},
         .keyOf = [](const TimingLine& line) { return line.name; },
         .subjectOf = [](const TimingLine& line) { return line.segment ? Subject(*line.segment) : Subject(); }});
    table->setSpareColumns({"Began"});
    return table;
}

std::vector<TimingLine> timingLinesOf(const QueryProfile& profile) {
    std::vector<TimingLine> lines;
    lines.reserve(profile.stages.size() + profile.segments.size());
    double elapsed = 0;
    for (const auto& [name, millis] : profile.stages)
        lines.push_back({name, {}, std::exchange(elapsed, elapsed + millis), millis});
    double work = 0;
    for (const SegmentTiming& timing : profile.segments) {
        const std::vector<SegmentId> readings = readingsOfSegmentId(timing.id);
        lines.push_back({timing.id, readings.empty() ? std::nullopt : std::optional(readings.front()),
                         timing.waitMillis, timing.millis});
        work += timing.millis;
    }
    std::ranges::sort(lines.begin() + std::ssize(profile.stages), lines.end(), std::greater(), &TimingLine::millis);
    for (size_t index = 0; index < lines.size(); ++index) {
        const double whole = index < profile.stages.size() ? elapsed : work;
        lines[index].share = whole > 0 ? lines[index].millis / whole : 0;
    }
    return lines;
}

}  // namespace henge
