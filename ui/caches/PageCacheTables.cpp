#include "ui/caches/PageCacheTables.h"

#include "core/base/Units.h"
#include "ui/base/Wording.h"
#include "ui/models/ClusterCells.h"

namespace henge {

namespace {

using enum TableColumn::Kind;

Cell ramCell(const Residency& residency) {
    return residency.numBytes > 0 ? shareCell(residency.numResidentBytes, residency.numBytes)
                                  : blankCell("It holds no data");
}

}  // namespace

std::vector<TableColumn> ResidencyRows::columns() {
    return {{"Segment", kWideId}, {"Size", kNumber}, {"In RAM", kBar}};
}

Cell ResidencyRows::cell(int row, int column) const {
    if (column == kSegment) return segmentCell(idAt(row));
    if (column == kSize) return bytesCell(segments_.at(row).numBytes);
    const std::optional<Residency>& residency = survey_->bySegment[row];
    if (residency) return ramCell(*residency);
    return {.text = "Unknown",
            .toolTip = "It has not been measured yet, or its files cannot be read",
            .tone = Tone::kMuted};
}

std::vector<int> ResidencyRows::arrange(const Arrangement& arrangement, const std::stop_token& stop) const {
    Arrangement ofSegments = arrangement;
    ofSegments.sortColumn = arrangement.sortColumn == kSize ? SegmentRows::columnOf(SegmentField::kSize)
                                                            : SegmentRows::columnOf(SegmentField::kDataSource);
    ofSegments.isDescending =
        arrangement.isDescending && (arrangement.sortColumn == kSize || arrangement.sortColumn == kSegment);
    std::vector<int> order = segments_.arrange(ofSegments, stop);
    if (arrangement.sortColumn != kShare) return order;
    std::ranges::stable_sort(order, {}, [&](int row) {
        const Residency residency = survey_->bySegment[row].value_or(Residency());
        const double share = residency.numBytes > 0 ? static_cast<double>(residency.numResidentBytes) /
                                                          static_cast<double>(residency.numBytes)
                                                    : -1;
        return arrangement.isDescending ? -share : share;
    });
    return order;
}

std::vector<int> ResidencyRows::positionsOf(const Rows& earlier) const {
    return segments_.positionsOf(static_cast<const ResidencyRows&>(earlier).segments_);
}

ListTable<ColumnResidency>* makeColumnResidencyTable() {
    using Line = ColumnResidency;
    auto* table = new ListTable<Line>(
        "columnResidencyTable",
        {.columns = {{"Column", kWideId, [](const Line& line) { return textCell(line.name); }},
                     {"Size", kNumber, [](const Line& line) { return bytesCell(line.residency.numBytes); }},
                     {"In RAM", kBar, [](const Line& line) { return ramCell(line.residency); }}},
         .keyOf = [](const Line& line) { return line.name; }});
    table->setSpareColumns({"Size"});
    return table;
}

ListTable<TimedQuery>* makeTimingTable() {
    using Line = TimedQuery;
    auto* table = new ListTable<Line>(
        "timingTable",
        {.columns = {{"Time", kClock, [](const Line& line) { return clockCell(line.startedAt); }},
                     {"Segment", kWideId, [](const Line& line) { return segmentCell(line.segment); }},
                     {"In RAM before", kBar, [](const Line& line) { return ramCell(line.residency); }},
                     {"Took", kNumber, [](const Line& line) { return durationCell(line.millis); }},
                     {"From memory", kNumber, [](const Line& line) { return memoryReadsCell(line.reads); }},
                     {"From disk", kNumber, [](const Line& line) { return diskReadsCell(line.reads); }}},
         .keyOf = [](const Line& line) { return fmt::format("{} {}", line.startedAt, line.millis); },
         .subjectOf = [](const Line& line) { return Subject(line.segment); },
         .isLastFirst = true});
    table->setSpareColumns({"Time", "From memory"});
    return table;
}

}  // namespace henge
