#include "ui/caches/CachesPage.h"

#include <cmath>

#include "core/base/Units.h"
#include "ui/base/Commands.h"
#include "ui/base/Sources.h"
#include "ui/base/Wording.h"
#include "ui/caches/AuditView.h"
#include "ui/caches/BudgetView.h"
#include "ui/caches/LimitDialog.h"
#include "ui/models/ClusterCells.h"

namespace henge {

namespace {

using Line = CachesPage::UseLine;
using enum TableColumn::Kind;

Cell sizeCell(const Line& line) { return bytesCell(line.held ? line.held->numBytes : -1); }

std::string keyOf(const Line& line) { return line.name.str(); }

ListTable<Line>* makeServerTable() {
    return new ListTable<Line>(
        "cacheByServerTable",
        {.columns = {{"Server", kWideId, [](const Line& line) { return serversCell({line.name}); }},
                     {"Size", kNumber, sizeCell},
                     {"Fill", kBar,
                      [](const Line& line) {
                          return line.held ? fillCell(line.held->numBytes, line.wholeBytes) : blankCell();
                      }}},
         .keyOf = keyOf,
         .subjectOf = [](const Line& line) { return Subject(ServerRef{line.name}); }});
}

ListTable<Line>* makeDataSourceTable() {
    return new ListTable<Line>(
        "cacheByDataSourceTable",
        {.columns = {{"Datasource", kWideId, [](const Line& line) { return textCell(line.name.str()); }},
                     {"Size", kNumber, sizeCell},
                     {"Share", kBar, [](const Line& line) { return shareCell(line.held->numBytes, line.wholeBytes); }}},
         .keyOf = keyOf});
}

/// NaN if no query read a block in between.
double hitRateBetween(const MemoryUse& before, const MemoryUse& after) {
    const auto numHits = static_cast<double>(after.numHotHits - before.numHotHits);
    const double numReads = numHits + static_cast<double>(after.numHotMisses - before.numHotMisses);
    return numReads > 0 ? numHits / numReads : std::nan("");
}

}  // namespace

CachesPage::CachesPage(const PageContext& context)
    : Page(context, "caches", "Caches", "The use of each cache"),
      byServer_(makeServerTable()),
      byDataSource_(makeDataSourceTable()),
      pageCache_(new PageCacheView(context, inRam_)),
      budget_(new BudgetView(context)),
      audit_(new AuditView(context)),
      figures_(wrapLayout(makeEvenRow({disk_, free_, inRam_, mapped_, hot_, hitRate_}))) {
    for (QPushButton* tab : {mainTab_, historyTab_, auditTab_}) {
        tab->setCheckable(true);
        tab->setAutoExclusive(true);
        tools().addWidget(tab);
        connect(tab, &QPushButton::clicked, this, [this, tab] { showTab(tab); });
    }
    mainTab_->setChecked(true);
    tools().addWidget(limit_);

    sizeChart_->linkTo(*hitChart_);
    sizeChart_->setPlaceholder("The caches' size will show here as it changes.");
    hitChart_->setPlaceholder("Run a query to see how many of its blocks were in memory already.");
    byDataSource_->setPlaceholder("No segment is held.");
    auto* sizeCard = new Card("Size", sizeChart_);
    sizeCard->setNote("Over time");
    hitCard_->setNote("Blocks found decoded, each second");
    QVBoxLayout* history = makeColumn();
    history->addLayout(makeEvenRow({sizeCard, hitCard_}), 5);
    history->addLayout(
        makeEvenRow({new Card("Disk by server", byServer_), new Card("Disk by datasource", byDataSource_)}), 4);
    history_ = wrapLayout(history);
    content().addWidget(figures_);
    for (QWidget* view : std::initializer_list<QWidget*>{pageCache_, budget_, history_, audit_})
        content().addWidget(view, 1);
    content().addWidget(folder_);

    connect(byServer_, &DataTable::subjectChosen, &commands(), &Commands::detailsWanted);
    connect(limit_, &QPushButton::clicked, this, &CachesPage::askForLimit);
    connect(showAudit_, &QAction::triggered, this, [this] { showTab(auditTab_); });
}

void CachesPage::showTab(QPushButton* tab) {
    tab->setChecked(true);
    refreshSoon();
    poll();
}

void CachesPage::forgetSource() {
    pageCache_->forget();
    budget_->forget();
    audit_->forget();
}

void CachesPage::refresh(const std::shared_ptr<const ClusterSnapshot>& snapshot) {
    if (diskUseOf(*snapshot).numHistoricals == 0 && !auditTab_->isChecked()) {
        showNotice({"caches",
                    "No Historical is running",
                    "Each Historical keeps a cache of segments on its disk. Their use will show here once one starts.",
                    {showAudit_}});
        return;
    }
    const auto node = sources().embedded();
    const bool showsPageCache = node && mainTab_->isChecked();
    const bool showsBudget = !node && mainTab_->isChecked();
    const bool showsAudit = auditTab_->isChecked();
    mainTab_->setText(node ? "Page cache" : "By server");
    historyTab_->setText(node ? "Sizes and hits" : "Over time");
    for (QWidget* part : std::initializer_list<QWidget*>{hot_, hitRate_, hitCard_}) part->setVisible(node != nullptr);
    folder_->setVisible(node && !showsAudit);
    figures_->setVisible(!showsAudit);
    audit_->setVisible(showsAudit);
    budget_->setVisible(showsBudget);
    setMainWidget(showsAudit ? static_cast<QWidget*>(audit_) : node ? static_cast<QWidget*>(pageCache_) : budget_);
    if (showsAudit) audit_->refresh();
    if (showsBudget) budget_->refresh();
    limit_->setVisible(node && !sources().isJoined());
    pageCache_->setVisible(showsPageCache);
    inRam_->setVisible(showsPageCache);
    history_->setVisible(historyTab_->isChecked());
    mapped_->setVisible(node && !showsPageCache);
    if (showsPageCache) pageCache_->poll();
    free_->setVisible(!node);
    const Interval span =
        spanUntilNow(snapshot->samples->empty() ? now() : snapshot->samples->front().time, sources().clock());
    refreshDisk(*snapshot, span);
    if (node) {
        folder_->setText("The segment cache is in " + toQt(node->cacheFolder().string()));
        refreshMemory(span);
    }
    showContent();
}

void CachesPage::refreshDisk(const ClusterSnapshot& snapshot, const Interval& span) {
    const DiskUse disk = diskUseOf(snapshot);
    disk_->setValue(toQt(formatBytes(disk.copies.numBytes)), fillText(disk.copies.numBytes, disk.maxBytes));
    free_->setValue(snapshot.knowsAllCopies()
                        ? toQt(formatBytes(std::max(disk.maxBytes, disk.copies.numBytes) - disk.copies.numBytes))
                        : "–",
                    "on " + toQt(countOf(disk.numHistoricals, "Historical")));

    std::vector<Line> servers;
    for (const ServerState& server : snapshot.servers) {
        if (server.role != ServerRole::kHistorical) continue;
        servers.push_back(
            {server.name, server.inventory.hasData() ? std::optional(server.served) : std::nullopt, server.maxBytes});
    }
    byServer_->setItems(std::move(servers));
    std::vector<Line> dataSources;
    for (const DataSourceSummary& dataSource : snapshot.dataSources) {
        if (dataSource.copies.numSegments > 0)
            dataSources.push_back({dataSource.name, dataSource.copies, disk.copies.numBytes});
    }
    std::ranges::stable_sort(dataSources, std::greater(), [](const Line& line) { return line.held->numBytes; });
    byDataSource_->setItems(std::move(dataSources));

    ChartData sizes{.unit = Unit::kBytes, .series = {{"On disk", Series::Style::kSteps}}, .span = span};
    for (const LoadSample& sample : *snapshot.samples)
        sizes.series[0].points.push_back({sample.time, static_cast<double>(sample.copies.numBytes)});
    if (sources().isEmbeddedShown()) {
        sizes.series.insert(sizes.series.end(),
                            {{"Mapped", Series::Style::kSteps}, {"Hot columns", Series::Style::kSteps}});
        for (const auto& [time, use] : sources().memoryHistory()) {
            sizes.series[1].points.push_back({time, static_cast<double>(use.mappedBytes)});
            sizes.series[2].points.push_back({time, static_cast<double>(use.hotBytes)});
        }
    }
    sizeChart_->setData(std::move(sizes));
}

void CachesPage::refreshMemory(const Interval& span) {
    const MemoryUse current = sources().embedded()->memoryUse();
    mapped_->setValue(toQt(formatBytes(current.mappedBytes)), "Open segment files");
    hot_->setValue(toQt(formatBytes(current.hotBytes)), fillText(current.hotBytes, current.hotBudgetBytes));
    if (const double rate = hitRateBetween({}, current); std::isnan(rate)) {
        hitRate_->setValue("–", "No query yet");
    } else {
        hitRate_->setValue(percentText(rate),
                           "of " + toQt(countOf(current.numHotHits + current.numHotMisses, "block")));
    }

    Series rates{"Hit rate", Series::Style::kDots};
    const auto& history = sources().memoryHistory();
    for (size_t index = 1; index < history.size(); ++index) {
        const double rate = hitRateBetween(history[index - 1].use, history[index].use);
        if (!std::isnan(rate)) rates.points.push_back({history[index].time, rate});
    }
    hitChart_->setData({.unit = Unit::kShare, .series = {std::move(rates)}, .span = span});
}

void CachesPage::askForLimit() { (new LimitDialog(sources().embedded(), this))->open(); }

}  // namespace henge
