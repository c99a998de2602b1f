#include "ui/query/ResultView.h"

#include <QButtonGroup>
#include <QComboBox>
#include <QLocale>
#include <QScrollBar>
#include <QSplitter>
#include <QStackedLayout>

#include <QFileDialog>
#include <QMenu>
#include "core/base/ReplaceFile.h"
#include "core/base/Units.h"
#include "core/operations/workbench/ResultCsv.h"
#include "ui/base/Commands.h"
#include "ui/base/Wording.h"
#include "ui/charts/Chart.h"
#include "ui/query/CodeEditor.h"
#include "ui/query/ReplicaView.h"
#include "ui/query/ResultChart.h"
#include "ui/widgets/Card.h"
#include "ui/widgets/DataTable.h"
#include "ui/widgets/EmptyState.h"

namespace henge {

namespace {

class ResultRows final : public Rows {
public:
    explicit ResultRows(std::shared_ptr<const ResultTable> table) : table_(std::move(table)) {}

    int size() const override { return static_cast<int>(table_->rows.size()); }

    Cell cell(int row, int column) const override {
        const Json& value = table_->rows[row][column];
        if (value.isNull() || value == "") return textCell(valueText(value).toStdString(), Tone::kMuted);
        if (!value.isNumber()) return {.text = valueText(value), .toolTip = valueText(value)};
        if (!value.isInteger())
            return {.text = QLocale(QLocale::English).toString(value.asDouble(), 'g', 12),
                    .number = value.asDouble(),
                    .toolTip = valueText(value)};
        if (column != table_->timeColumn) return countCell(value.asInteger());
        return {.text = toQt(formatTime(value.asInteger())).replace('T', ' ').chopped(1).remove(".000"),
                .number = value.asDouble()};
    }

    std::vector<int> positionsOf(const Rows& earlier) const override {
        std::vector<int> positions(earlier.size(), -1);
        std::iota(positions.begin(), positions.begin() + std::min(size(), earlier.size()), 0);
        return positions;
    }

private:
    std::shared_ptr<const ResultTable> table_;
};

}  // namespace

ResultView::ResultView(Commands& commands)
    : stack_(new QStackedLayout(this)),
      emptyState_(new EmptyState),
      chart_(new Chart),
      chartCard_(new Card("Chart", chart_)),
      measure_(makePicker("Column to chart", 12)),
      table_(new DataTable("resultTable", {})),
      raw_(new CodeEditor("rawAnswer")),
      rowsCard_(new Card("Result")),
      reads_(new ElidedLabel("muted")),
      timing_(makeStageTable()),
      replicas_(new ReplicaView(commands)),
      tabs_(new QButtonGroup(this)) {
    chartCard_->addTool(measure_);
    raw_->setReadOnly(true);
    raw_->setLineWrapMode(QPlainTextEdit::NoWrap);
    table_->setPlaceholder("The query ran, and no row matched. Check its intervals and its filter.");

    auto* views = new QStackedLayout;
    rowsCard_->body().addLayout(views, 1);
    auto* exports = new QMenu(this);
    exports->addAction("The table, as CSV…", this, [this] { askForExport("csv"); });
    exports->addAction("The raw answer, as JSON…", this, [this] { askForExport("json"); });
    QHBoxLayout* foot = makeRow();
    foot->setContentsMargins(10, 4, 4, 2);
    foot->addWidget(reads_, 1);
    foot->addWidget(makeMenuButton("Export", {}, exports));
    rowsCard_->body().addLayout(foot);
    for (const auto& [name, view] :
         {std::pair<const char*, QWidget*>{"Table", table_}, {"Raw", raw_}, {"Timing", timing_}}) {
        QPushButton* tab = makeButton(name, {}, "quiet");
        tab->setCheckable(true);
        tab->setChecked(view == table_);
        tabs_->addButton(tab, views->addWidget(view));
        rowsCard_->addTool(tab);
    }

    auto* splitter = new QSplitter(Qt::Vertical);
    splitter->setObjectName("resultSplitter");
    splitter->setHandleWidth(kGap);
    splitter->setChildrenCollapsible(false);
    splitter->addWidget(chartCard_);
    splitter->addWidget(rowsCard_);
    splitter->setSizes({1000, 1000});
    stack_->addWidget(new Card({}, emptyState_));
    stack_->addWidget(splitter);
    stack_->addWidget(replicas_);

    connect(timing_, &DataTable::subjectChosen, &commands, &Commands::detailsWanted);
    connect(measure_, &QComboBox::activated, this, &ResultView::refreshChart);
    connect(tabs_, &QButtonGroup::idClicked, this, [this, views](int view) {
        views->setCurrentIndex(view);
        refreshRaw();
    });
}

void ResultView::showAnswer(ShownAnswer answer) {
    // Freeing a large table takes a while.
    runOnWorker([old = std::exchange(answer_, std::move(answer))] {});
    const ResultTable& table = *answer_.table;
    std::vector<TableColumn> columns;
    QStringList measures;
    for (size_t column = 0; column < table.columns.size(); ++column) {
        const bool isMeasure = std::ranges::count(answer_.measures, column) > 0;
        const QString name = toQt(table.columns[column]);
        columns.push_back({column == table.timeColumn ? name + " (UTC)" : name,
                           isMeasure ? TableColumn::Kind::kNumber : TableColumn::Kind::kText});
        if (isMeasure) measures << name;
    }
    if (columns != table_->rows().columns() || measure_->count() != measures.size()) {
        const QString chosen = measure_->currentText();
        measure_->clear();
        measure_->addItems(measures);
        measure_->setCurrentText(chosen);
    }
    table_->setColumns(std::move(columns));
    table_->rows().setRows(std::make_shared<ResultRows>(answer_.table));
    rowsCard_->setNote(toQt(countOf(std::ssize(table.rows), "row") + " in " + formatDuration(answer_.millis)));
    reads_->setText(answer_.reads ? "Read " + toQt(describeReads(*answer_.reads)) : QString());
    QAbstractButton* timingTab = tabs_->buttons().back();
    timingTab->setVisible(!answer_.timing.empty());
    if (answer_.timing.empty() && timingTab->isChecked()) tabs_->buttons().front()->click();
    timing_->setItems(std::move(answer_.timing));
    chartCard_->setVisible(!measures.empty());
    stack_->setCurrentIndex(1);
    refreshChart();
    refreshRaw();
}

void ResultView::showComparison(ReplicaComparison comparison) {
    showNotice({});
    stack_->setCurrentWidget(replicas_);
    replicas_->showComparison(std::move(comparison));
}

void ResultView::askForExport(const QString& suffix) {
    auto* dialog = new QFileDialog(this, "Export the answer", "answer." + suffix,
                                   QString("%1 (*.%2)").arg(suffix.toUpper(), suffix));
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setAcceptMode(QFileDialog::AcceptSave);
    dialog->setDefaultSuffix(suffix);
    connect(dialog, &QFileDialog::fileSelected, this,
            [this, suffix](const QString& path) { exportTo(path, suffix == "csv"); });
    dialog->open();
}

void ResultView::exportTo(const QString& path, bool isCsv) {
    if (!hasAnswer()) return;
    reads_->setText("Exporting…");
    exportJob_.start(
        [table = answer_.table, json = answer_.json, file = Path(path.toStdString()),
         isCsv](const std::stop_token& stop) {
            return attempt([&] { isCsv ? writeResultCsv(*table, file, stop) : replaceFile(file, *json); });
        },
        [this, path](const Result<>& written) {
            reads_->setText(written ? "Exported to " + path : QString());
            if (!written) emit exportFailed("The answer was not exported. " + sentence(written.error().message));
        });
}

void ResultView::showNotice(const Notice& notice) {
    chartJob_.cancel();
    runOnWorker([old = std::exchange(answer_, {})] {});
    table_->rows().clear();
    emptyState_->setNotice(notice);
    stack_->setCurrentIndex(0);
}

void ResultView::refreshChart() {
    if (answer_.measures.empty()) return;
    chartJob_.start(
        [table = answer_.table, measure = answer_.measures[measure_->currentIndex()],
         isRawRows = answer_.isRawRows](const std::stop_token&) { return chartOf(*table, measure, isRawRows); },
        [this](ChartData data) {
            const bool isCut = data.series.size() == kNumSeriesColors;
            chartCard_->setNote(isCut ? QString("The %1 largest groups").arg(kNumSeriesColors) : QString());
            chart_->setData(std::move(data));
        });
}

void ResultView::refreshRaw() {
    if (raw_->isHidden() || raw_->toPlainText() == answer_.rawText) return;
    const int top = raw_->verticalScrollBar()->value();
    raw_->setPlainText(answer_.rawText);
    raw_->verticalScrollBar()->setValue(top);
}

}  // namespace henge
