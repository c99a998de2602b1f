#include "ui/latency/ProbeView.h"

#include "core/base/Units.h"
#include "ui/base/Commands.h"
#include "ui/base/Wording.h"

namespace henge {

namespace {

bool isCancelled(const QueryRecord& record) { return record.failure && record.failure->code == ErrorCode::kCancelled; }

Cell outcomeCell(const QueryRecord& record) {
    if (!record.failure) return textCell("Answered", Tone::kGood);
    return isCancelled(record) ? textCell("Cancelled", Tone::kMuted) : textCell(record.failure->message, Tone::kBad);
}

Cell untoldCell() { return blankCell("Only the embedded node tells, for a query that it answered"); }

ListTable<QueryRecord>* makeQueryTable() {
    using enum TableColumn::Kind;
    return new ListTable<QueryRecord>(
        "queryLogTable",
        {.columns =
             {{"Time", kClock, [](const QueryRecord& record) { return clockCell(record.startedAt); }},
              {"Type", kText,
               [](const QueryRecord& record) {
                   return Cell{.text = toQt(record.queryType), .toolTip = toQt(record.text)};
               }},
              {"Datasource", kWideId, [](const QueryRecord& record) { return textCell(record.dataSource); }},
              {"Took", kNumber, [](const QueryRecord& record) { return durationCell(record.millis); }},
              {"From memory", kNumber,
               [](const QueryRecord& record) { return record.reads ? memoryReadsCell(*record.reads) : untoldCell(); }},
              {"From disk", kNumber,
               [](const QueryRecord& record) { return record.reads ? diskReadsCell(*record.reads) : untoldCell(); }},
              {"Outcome", kWideProse, outcomeCell},
              {"Server", kText, [](const QueryRecord& record) { return serversCell({record.server}); }}},
         .keyOf = [](const QueryRecord& record) { return std::to_string(record.serial); },
         .isLastFirst = true});
}

ChartData scatterOf(const std::vector<QueryRecord>& records, const LatencySummary& summary) {
    // A type keeps its place, and so its colour, whichever others have been run.
    ChartData data{.unit = Unit::kMillis};
    for (const char* name : {"timeseries", "topN", "groupBy", "scan", "other"})
        data.series.push_back({name, Series::Style::kDots});
    const size_t other = data.series.size() - 1;
    data.series.push_back({"failed", Series::Style::kDots, {}, Tone::kBad});
    for (const QueryRecord& record : records) {
        if (isCancelled(record)) continue;
        const size_t ofType =
            std::ranges::find(data.series, toQt(record.queryType), &Series::name) - data.series.begin();
        data.series[record.failure ? other + 1 : std::min(ofType, other)].points.push_back(
            {record.startedAt, record.millis});
    }
    for (Series& series : data.series) std::ranges::sort(series.points, {}, &Series::Point::key);
    if (summary.numSucceeded > 1) data.levels = {{"p95", summary.p95}, {"p50", summary.p50}};
    data.span = spanUntilNow(records.front().startedAt - kSecond);
    data.span->end += kSecond;
    return data;
}

}  // namespace

ProbeView::ProbeView(Commands& commands) : table_(makeQueryTable()), listCard_(new Card("Test queries", table_)) {
    chart_->setPlaceholder("Every query so far was cancelled.");
    auto* chartCard = new Card("Time of each probe", chart_);
    chartCard->setNote("Your test queries, as measured from here");
    table_->setSpareColumns({"Server", "Type", "Time", "From memory", "From disk"});
    listCard_->addTool(reopen_);
    QVBoxLayout* column = makeColumn();
    setLayout(column);
    column->addLayout(makeEvenRow({count_, p50_, p95_, p99_}));
    column->addWidget(chartCard, 1);
    column->addWidget(listCard_, 1);

    const auto reopenSelected = [this, &commands] {
        if (const QueryRecord* record = table_->selectedItem())
            emit commands.queryWanted(toQt(record->text), record->server);
    };
    connect(table_, &DataTable::subjectChosen, &commands, &Commands::detailsWanted);
    connect(table_, &DataTable::selectionRenewed, this, [this] { reopen_->setEnabled(table_->numSelected() == 1); });
    connect(table_, &DataTable::activated, this, reopenSelected);
    connect(reopen_, &QPushButton::clicked, this, reopenSelected);
}

void ProbeView::showRecords(std::vector<QueryRecord> records, bool isEmbedded) {
    const LatencySummary summary = summarizeLatency(records);
    const auto timeText = [&](double millis) { return summary.numSucceeded > 0 ? toQt(formatDuration(millis)) : "–"; };
    count_->setValue(toQt(formatCount(std::ssize(records))),
                     summary.numFailed > 0 ? toQt(formatCount(summary.numFailed)) + " failed" : "None failed");
    p50_->setValue(timeText(summary.p50), "Half are faster");
    p95_->setValue(timeText(summary.p95), "1 in 20 is slower");
    p99_->setValue(timeText(summary.p99), "1 in 100 is slower");
    chart_->setData(scatterOf(records, summary));
    listCard_->setNote(isEmbedded ? "" : "A cluster does not tell what came from memory or disk");
    table_->setItems(std::move(records));
}

}  // namespace henge
