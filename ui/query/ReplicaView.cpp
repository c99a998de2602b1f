#include "ui/query/ReplicaView.h"

#include "core/base/Text.h"
#include "core/base/Units.h"
#include "ui/base/Commands.h"
#include "ui/base/Wording.h"
#include "ui/models/ClusterCells.h"
#include "ui/widgets/Banner.h"
#include "ui/widgets/Card.h"

namespace henge {

namespace {

using enum TableColumn::Kind;
using Verdict = SegmentReplicas::Verdict;

Cell faultsCell(int64_t count, Tone tone) {
    Cell cell = countCell(count);
    cell.tone = count > 0 ? tone : Tone::kMuted;
    return cell;
}

Cell timeCell(const ServerReplicas& server, double millis) {
    return server.numAnswered > 0 ? durationCell(millis) : blankCell("It answered for no segment");
}

ListTable<ServerReplicas>* makeServerTable() {
    using Line = ServerReplicas;
    auto* table = new ListTable<Line>(
        "replicaServerTable",
        {.columns = {{"Server", kWideId, [](const Line& line) { return textCell(line.name.str()); }},
                     {"Answered", kNumber, [](const Line& line) { return countCell(line.numAnswered); }},
                     {"Odd", kNumber, [](const Line& line) { return faultsCell(line.numOdd, Tone::kBad); }},
                     {"Failed", kNumber, [](const Line& line) { return faultsCell(line.numFailed, Tone::kWarning); }},
                     {"Median", kNumber, [](const Line& line) { return timeCell(line, line.medianMillis); }},
                     {"Longest", kNumber, [](const Line& line) { return timeCell(line, line.longestMillis); }}},
         .keyOf = [](const Line& line) { return line.name.str(); },
         .subjectOf = [](const Line& line) { return Subject(ServerRef{line.name}); }});
    table->setSpareColumns({"Answered", "Longest", "Failed"});
    return table;
}

Cell verdictCell(const SegmentReplicas& line) {
    constexpr std::array kTones{Tone::kBad, Tone::kWarning, Tone::kGood, Tone::kMuted};
    const auto rank = static_cast<size_t>(line.verdict());
    return {.text = toQt(verdictName(line.verdict())),
            .number = rank,
            .toolTip = toQt(line.detail()),
            .tone = kTones[rank]};
}

Cell timesCell(const SegmentReplicas& line) {
    QStringList times;
    double longest = 0;
    for (const SegmentReplicas::Copy& copy : line.copies) {
        times << (copy.failure.empty() ? toQt(formatDuration(copy.millis)) : "failed");
        longest = std::max(longest, copy.millis);
    }
    return {.text = times.join(", "), .number = longest};
}

ListTable<SegmentReplicas>* makeSegmentTable() {
    using Line = SegmentReplicas;
    auto* table = new ListTable<Line>(
        "replicaSegmentTable", {.columns = {{"Segment", kWideId, [](const Line& line) { return segmentCell(line.id); }},
                                            {"Copies", kText, verdictCell},
                                            {"Times", kText, timesCell}},
                                .keyOf = [](const Line& line) { return line.id.str(); },
                                .subjectOf = [](const Line& line) { return Subject(line.id); }});
    table->setSpareColumns({"Times"});
    return table;
}

}  // namespace

ReplicaView::ReplicaView(Commands& commands)
    : summary_(new Banner("replicaSummary")),
      servers_(makeServerTable()),
      segments_(makeSegmentTable()),
      detail_(makeProse({}, "muted")) {
    auto* segmentsCard = new Card({}, segments_);
    detail_->setContentsMargins(10, 6, 6, 6);
    segmentsCard->body().addWidget(detail_);
    QVBoxLayout* column = makeColumn();
    column->addWidget(summary_);
    column->addWidget(new Card({}, servers_));
    column->addWidget(segmentsCard, 1);
    setLayout(column);
    connect(servers_, &DataTable::subjectChosen, &commands, &Commands::detailsWanted);
    connect(segments_, &DataTable::activated, this, [this, &commands] {
        if (const SegmentReplicas* segment = segments_->selectedItem()) emit commands.detailsWanted(segment->id);
    });
    connect(segments_, &DataTable::selectionRenewed, this, &ReplicaView::describeSelected);
}

void ReplicaView::showComparison(ReplicaComparison comparison) {
    summary_->showMessage(comparison.count(Verdict::kDiffers) > 0  ? Tone::kBad
                          : comparison.count(Verdict::kFailed) > 0 ? Tone::kWarning
                                                                   : Tone::kGood,
                          toQt(comparison.summary()));
    servers_->setHeightInRows(std::min(static_cast<int>(comparison.servers.size()), 4));
    servers_->setItems(std::move(comparison.servers));
    segments_->setItems(std::move(comparison.segments));
    segments_->selectRow(0);
}

void ReplicaView::describeSelected() {
    const SegmentReplicas* segment = segments_->selectedItem();
    if (!segment) return detail_->setText("Select a segment to see each copy's answer.");
    QStringList lines;
    if (!segment->difference.empty()) lines << sentence(segment->difference);
    for (const SegmentReplicas::Copy& copy : segment->copies) {
        lines << toQt(copy.server.str() + (copy.isOdd ? " (odd): " : ": ") +
                      (copy.failure.empty() ? countOf(copy.numRows, "row") + " in " + formatDuration(copy.millis)
                                            : shortened(copy.failure, 300)));
    }
    detail_->setText(breakable(lines.mid(0, 6).join('\n')));
}

}  // namespace henge
