#include "ui/segments/SegmentGroups.h"

#include <QStringList>
#include "ui/base/Wording.h"

namespace henge {

namespace {

Cell problemCell(int64_t count, Tone tone) {
    Cell cell = countCell(count);
    cell.tone = count > 0 ? tone : Tone::kMuted;
    return cell;
}

}  // namespace

ListTable<SegmentTally>* makeSegmentGroupTable() {
    using enum TableColumn::Kind;
    using Group = SegmentTally;
    return new ListTable<Group>(
        "segmentGroupTable",
        {.columns = {{"Group", kWideId,
                      [](const Group& group) {
                          return group.label.isEmpty() ? textCell("No server", Tone::kMuted)
                                                       : textCell(group.label.str());
                      }},
                     {"Segments", kNumber, [](const Group& group) { return countCell(group.segments.numSegments); }},
                     {"Size", kNumber, [](const Group& group) { return bytesCell(group.segments.numBytes); }},
                     {"Unavailable", kNumber,
                      [](const Group& group) { return problemCell(group.numUnavailable, Tone::kBad); }},
                     {"Under-replicated", kNumber,
                      [](const Group& group) { return problemCell(group.numUnderReplicated, Tone::kWarning); }}},
         .keyOf = [](const Group& group) { return group.label.str(); }});
}

QString scopeText(const SegmentScope& scope) {
    QStringList parts;
    if (scope.dataSource) parts << toQt(scope.dataSource->str());
    if (scope.interval) parts << spanText(*scope.interval) + " UTC";
    if (scope.version) parts << "version " + toQt(scope.version->str());
    if (scope.state) parts << toQt(stateName(*scope.state));
    if (scope.server) parts << (scope.server->isEmpty() ? "on no server" : "on " + toQt(scope.server->str()));
    return parts.join(", ");
}

}  // namespace henge
