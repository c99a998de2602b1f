#include "ui/latency/TrafficView.h"

#include <QApplication>
#include <QClipboard>
#include <QComboBox>
#include "core/base/Units.h"
#include "core/operations/metrics/LatencyWords.h"
#include "ui/base/Commands.h"
#include "ui/base/Wording.h"
#include "ui/latency/LatencyCharts.h"

namespace henge {

TrafficView::TrafficView(Commands& commands) : commands_(commands) {
    times_->setObjectName("latencyChart");
    times_->setPlaceholder("No queries in this time.");
    loads_->setPlaceholder("Henge was not watching at this time.");
    times_->linkTo(*hitRates_);
    times_->linkTo(*loads_);
    hitRates_->linkTo(*loads_);
    plotted_->addItems({"p50, p95, p99", "p50 of each", "p95 of each", "p99 of each"});
    grouping_->addItems({"By server", "By datasource"});
    timesCard_->addTool(plotted_);
    linesCard_->addTool(grouping_);
    for (QPushButton* button : {copy_, open_}) {
        button->setEnabled(false);
        slowestCard_->addTool(button);
    }

    QVBoxLayout* charts = makeColumn();
    charts->addWidget(timesCard_, 5);
    charts->addWidget(hitRatesCard_, 3);
    charts->addWidget(loadsCard_, 3);
    QVBoxLayout* tables = makeColumn();
    tables->addWidget(linesCard_, 5);
    tables->addWidget(slowestCard_, 6);
    setLayout(makeEvenRow({wrapLayout(charts), wrapLayout(tables)}));

    connect(plotted_, &QComboBox::currentIndexChanged, this, &TrafficView::showCharts);
    connect(grouping_, &QComboBox::currentIndexChanged, this, &TrafficView::showLines);
    connect(lines_, &DataTable::selectionRenewed, this, &TrafficView::showCharts);
    connect(slowest_, &DataTable::selectionRenewed, this, [this] {
        const ReportedQuery* query = slowest_->selectedItem();
        open_->setEnabled(query && !(query->native.empty() && query->sql.empty()));
        copy_->setEnabled(query && !query->sql.empty());
    });
    connect(slowest_, &DataTable::clicked, this, [this](const QModelIndex& cell) {
        if (cell.column() == kOpenQueryColumn) openSelected();
    });
    connect(slowest_, &DataTable::activated, this, &TrafficView::openSelected);
    connect(open_, &QPushButton::clicked, this, &TrafficView::openSelected);
    connect(copy_, &QPushButton::clicked, this, &TrafficView::copySelected);
}

void TrafficView::showReport(std::shared_ptr<const LatencyReport> report) {
    report_ = std::move(report);
    const bool hasQueries = report_->feed != LatencyFeed::kPrometheus;
    slowest_->setPlaceholder(hasQueries ? "No queries in this time." : "Prometheus has no single queries.");
    slowest_->setItems({report_, &report_->slowest});
    linesCard_->setNote(toQt(fmt::format("{}, {}", titleOf(report_->feed), titleOf(report_->accuracy))));
    loadsCard_->setNote("In each " + toQt(formatAge(report_->step)));
    showLines();
}

void TrafficView::showLoads(const ClusterSnapshot& snapshot) { loads_->setData(loadsChart(*report_, snapshot)); }

const std::vector<LatencyLine>& TrafficView::groupedLines() const {
    return grouping_->currentIndex() == 0 ? report_->servers : report_->dataSources;
}

void TrafficView::showLines() {
    const bool knowsFailures = report_->feed != LatencyFeed::kPrometheus;
    std::vector<LatencyRow> rows{{{report_, &report_->total}, knowsFailures}};
    for (const LatencyLine& line : groupedLines()) rows.push_back({{report_, &line}, knowsFailures});
    lines_->setItems(std::move(rows));
    showCharts();
}

void TrafficView::showCharts() {
    const bool hasLookups = report_->total.overall.hitRate().has_value();
    hitRatesCard_->setMaximumHeight(hasLookups ? QWIDGETSIZE_MAX : hitRatesCard_->minimumSizeHint().height());
    const QString when = toQt(fmt::format("in each {}", formatAge(report_->step)));
    hitRates_->setPlaceholder(
        hasLookups ? "No lookups were reported for this one."
        : report_->feed == LatencyFeed::kRequestLog
            ? "Request logs have no cache hits. The HTTP emitter and Prometheus do."
            : "No lookups in a cache were reported. Druid's caches, and its CacheMonitor, are off by default.");
    if (const int choice = plotted_->currentIndex(); choice > 0) {
        const std::array percentiles{&LatencyFigures::p50, &LatencyFigures::p95, &LatencyFigures::p99};
        times_->setData(comparisonChart(*report_, groupedLines(), percentiles.at(choice - 1)));
        hitRates_->setData(hitRatesChart(*report_, groupedLines()));
        timesCard_->setNote((times_->data().series.size() < groupedLines().size() ? "The slowest, " : "All, ") + when);
        return;
    }
    const LatencyRow* row = lines_->selectedItem();
    const LatencyLine& line = row ? *row->line : report_->total;
    times_->setData(percentilesChart(*report_, line));
    hitRates_->setData(hitRatesChart(*report_, {line}));
    timesCard_->setNote(nameOf(line) + ", " + when);
}

void TrafficView::openSelected() {
    const ReportedQuery* query = slowest_->selectedItem();
    if (!query || (query->sql.empty() && query->native.empty())) return;
    emit commands_.queryWanted(toQt(query->sql.empty() ? repeatableQuery(*query) : query->sql), Name(query->server));
}

void TrafficView::copySelected() {
    const ReportedQuery* query = slowest_->selectedItem();
    if (query && !query->sql.empty()) QApplication::clipboard()->setText(toQt(query->sql));
}

}  // namespace henge
