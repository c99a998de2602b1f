#include "ui/query/ResultView.h"

#include <QButtonGroup>
#include <QComboBox>
#include <QLocale>
#include <QScrollBar>
#include <QSplitter>
#include <QStackedLayout>

#include "core/base/JsonParser.h"
#include "core/base/JsonWriter.h"
#include "core/base/Text.h"
#include "core/base/Units.h"
#include "ui/base/Wording.h"
#include "ui/charts/Chart.h"
#include "ui/query/JsonEditor.h"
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

/// An editor lays out all of its text, so a long answer is cut, and its lines are kept short.
QString rawTextOf(const std::string& json) {
    constexpr size_t kMaxBytesToIndent = 8 << 20;
    constexpr size_t kMaxShownBytes = 200'000;
    constexpr size_t kMaxLineBytes = 1000;
    const std::string text = json.size() <= kMaxBytesToIndent ? indented(parseJson(json))
                                                              : std::string(prefixOfBytes(json, kMaxShownBytes + 4));
    QString shown;
    for (std::string_view line : split(prefixOfBytes(text, kMaxShownBytes), '\n')) {
        while (line.size() > kMaxLineBytes) {
            const size_t length = std::max<size_t>(1, prefixOfBytes(line, kMaxLineBytes).size());
            shown += toQt(line.substr(0, length)) + '\n';
            line.remove_prefix(length);
        }
        shown += toQt(line) + '\n';
    }
    if (text.size() > kMaxShownBytes)
        shown += "// Cut here. The whole answer is " + toQt(formatBytes(std::ssize(json))) +
                 ", and the table holds all of it.";
    return shown;
}

}  // namespace

Result<ShownAnswer> fetchAnswer(Connection& connection, const std::string& text, const QueryTarget& target,
                                const std::stop_token& stop) {
    return attempt([&] {
        const QueryAnswer answer = orThrow(connection.runQuery(text, target, stop));
        const auto table = std::make_shared<const ResultTable>(orThrow(tabulate(text, answer.json)));
        return ShownAnswer{table,
                           measuresOf(*table),
                           parseTypedJson(text)["queryType"] == Json("scan"),
                           rawTextOf(answer.json),
                           answer.millis,
                           answer.reads};
    });
}

ResultView::ResultView()
    : stack_(new QStackedLayout(this)),
      emptyState_(new EmptyState),
      chart_(new Chart),
      chartCard_(new Card("Chart", chart_)),
      measure_(makePicker("Column to chart", 12)),
      table_(new DataTable("resultTable", {})),
      raw_(new JsonEditor("rawAnswer")),
      rowsCard_(new Card("Result")),
      reads_(makeParagraph({}, "muted")) {
    chartCard_->addTool(measure_);
    raw_->setReadOnly(true);
    raw_->setLineWrapMode(QPlainTextEdit::NoWrap);
    table_->setPlaceholder("The query ran, and no row matched. Check its intervals and its filter.");

    reads_->setContentsMargins(10, 0, 6, 2);
    rowsCard_->body().addWidget(reads_);
    auto* views = new QStackedLayout;
    rowsCard_->body().addLayout(views, 1);
    auto* tabs = new QButtonGroup(this);
    for (const auto& [name, view] : {std::pair<const char*, QWidget*>{"Table", table_}, {"Raw", raw_}}) {
        QPushButton* tab = makeButton(name, {}, "quiet");
        tab->setCheckable(true);
        tab->setChecked(view == table_);
        tabs->addButton(tab, views->addWidget(view));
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

    connect(measure_, &QComboBox::activated, this, &ResultView::refreshChart);
    connect(tabs, &QButtonGroup::idClicked, this, [this, views](int view) {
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
    reads_->setVisible(answer_.reads.has_value());
    if (answer_.reads) {
        reads_->setText("Read " + toQt(describeReads(*answer_.reads)));
        reads_->setToolTip(memoryReadsCell(*answer_.reads).toolTip);
    }
    chartCard_->setVisible(!measures.empty());
    stack_->setCurrentIndex(1);
    refreshChart();
    refreshRaw();
}

void ResultView::showNotice(const Notice& notice) {
    chartJob_.cancel();
    answer_ = {};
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
