#include "ui/caches/AuditTable.h"

#include "core/base/Text.h"
#include "ui/base/Wording.h"
#include "ui/models/ClusterCells.h"

namespace henge {

namespace {

Cell kindCell(const AuditFinding& finding) {
    const AuditWording wording = wordingOf(finding.kind);
    return {.text = toQt(wording.title),
            .number = static_cast<double>(finding.kind),
            .toolTip = toQt(wording.meaning),
            .tone = wording.isOnlyWaste ? Tone::kWarning : Tone::kBad};
}

}  // namespace

ListTable<AuditFinding>* makeAuditTable() {
    using enum TableColumn::Kind;
    using Line = AuditFinding;
    auto* table = new ListTable<Line>(
        "auditTable",
        {.columns = {{"Finding", kText, kindCell},
                     {"Segment", kWideId,
                      [](const Line& line) {
                          return line.segment ? segmentCell(*line.segment) : blankCell("It is of no known segment");
                      }},
                     {"Size", kNumber, [](const Line& line) { return bytesCell(line.numBytes); }},
                     {"Path", kWideId, [](const Line& line) { return textCell(printable(line.path)); }}},
         .keyOf = [](const Line& line) { return line.path; },
         .subjectOf = [](const Line& line) { return line.segment ? Subject(*line.segment) : Subject(); }});
    table->setSpareColumns({"Path"});
    return table;
}

}  // namespace henge
