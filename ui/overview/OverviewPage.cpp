#include "ui/overview/OverviewPage.h"

#include <QMenu>

#include "core/base/Numbers.h"
#include "core/base/Units.h"
#include "ui/base/Commands.h"
#include "ui/base/Sources.h"
#include "ui/base/Wording.h"
#include "ui/models/ClusterCells.h"
#include "ui/overview/VolumeChart.h"
#include "ui/overview/Welcome.h"
#include "ui/widgets/ActivityTable.h"

namespace henge {

namespace {

using Line = OverviewPage::DataSourceLine;

Cell availabilityCell(const Line& line) {
    if (!line.isFullyKnown)
        return {.text = "Unknown", .toolTip = "Not every server has answered", .tone = Tone::kMuted};
    if (line.numUnavailable > 0) return textCell(formatCount(line.numUnavailable) + " unavailable", Tone::kBad);
    if (line.numUnderReplicated > 0)
        return textCell(formatCount(line.numUnderReplicated) + " under-replicated", Tone::kWarning);
    if (line.copies.numSegments == 0) return textCell("No copy wanted", Tone::kMuted);
    return {.text = "Served",
            .toolTip = "It has its copies. The findings above tell if Brokers do not route to them",
            .tone = Tone::kGood};
}

ListTable<Line>* makeDataSourceTable() {
    using enum TableColumn::Kind;
    return new ListTable<Line>(
        "dataSourceTable",
        {.columns = {{"Name", kWideId, [](const Line& line) { return textCell(line.name.str()); }},
                     {"State", kText, availabilityCell},
                     {"Span (UTC)", kText,
                      [](const Line& line) { return Cell{.text = spanText(line.span), .number = line.span.end}; }},
                     {"Segments", kNumber, [](const Line& line) { return countCell(line.segments.numSegments); }},
                     {"Size", kNumber, [](const Line& line) { return bytesCell(line.segments.numBytes); }},
                     {"Share", kBar,
                      [](const Line& line) { return shareCell(line.segments.numBytes, line.numBytesOfAll); }}},
         .keyOf = [](const Line& line) { return line.name.str(); }});
}

}  // namespace

OverviewPage::OverviewPage(const PageContext& context)
    : Page(context, "overview", "Overview", "The overview"),
      welcome_(makeWelcome(commands())),
      health_(new HealthCard(commands())),
      dataSources_(makeDataSourceTable()),
      activity_(makeActivityTable("recentActivityTable")) {
    QVBoxLayout* column = makeColumn();
    column->addWidget(health_);
    column->addLayout(makeEvenRow({segments_, disk_, queue_, latency_}));
    dataSources_->setSpareColumns({"Share", "Span (UTC)"});
    auto* dataSourceCard = new Card("Datasources", dataSources_);
    dataSourceCard->setNote("Double-click one for its segments");
    column->addWidget(dataSourceCard);
    column->addLayout(makeEvenRow({volumeCard_, new Card("Recent activity", activity_)}), 1);
    volume_->setPlaceholder("The size of each datasource will show here, along the time that it covers.");
    volume_->setMinimumHeight(fontMetrics().height() * 8);
    volume_->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Ignored);
    activity_->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Ignored);
    summary_ = makeScrolling(wrapLayout(column));
    content().addWidget(welcome_);
    content().addWidget(summary_);

    connect(activity_, &DataTable::subjectChosen, &commands(), &Commands::detailsWanted);
    connect(dataSources_, &DataTable::activated, this, [this] {
        if (const Line* line = dataSources_->selectedItem())
            emit commands().segmentsWanted(toQt(line -> name.str()) + '_');
    });
    dataSources_->setContextMenuPolicy(Qt::CustomContextMenu);
    connect(dataSources_, &QWidget::customContextMenuRequested, this, &OverviewPage::showDataSourceMenu);
}

void OverviewPage::showDataSourceMenu(const QPoint& position) {
    const Line* line = dataSources_->selectedItem();
    if (!line) return;
    const Name name = line->name;
    auto* menu = new QMenu(this);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    menu->addAction("Explain", this, [this, name] { emit commands().rangeExplanationWanted(name); });
    menu->addAction("Show its segments", this,
                    [this, name] { emit commands().segmentsWanted(toQt(name.str()) + '_'); });
    if (!sources().isEmbeddedShown()) {
        menu->addAction("Show its rules", this, [this, name] { emit commands().rulesWanted(name); });
        menu->addAction("Mark by interval…", this, [this, name] { emit commands().actionWanted(MarkSegments{name}); });
    }
    menu->popup(dataSources_->viewport()->mapToGlobal(position));
}

void OverviewPage::refresh(const std::shared_ptr<const ClusterSnapshot>& snapshot) {
    const bool isUnused = sources().isEmbeddedShown() && snapshot->segments.size() == 0 && snapshot->queue->empty() &&
                          !sources().isWritingSample() && !sources().isJoined();
    welcome_->setVisible(isUnused);
    summary_->setVisible(!isUnused);
    showContent();
    if (isUnused) return;
    doctor_.poll(sources().connection());
    refreshFigures(*snapshot);
    refreshDataSources(*snapshot);
    refreshVolume(snapshot);
    activity_->setItems(snapshot->activity);
}

void OverviewPage::catchUp() {
    doctor_.hurry();
    refreshSoon();
}

void OverviewPage::forgetSource() {
    doctor_.forget();
    health_->showCheckup(std::nullopt);
    volumeJob_.cancel();
    volumeRevision_.reset();
    volume_->setData({});
    volumeCard_->setNote({});
}

void OverviewPage::refreshVolume(const std::shared_ptr<const ClusterSnapshot>& snapshot) {
    if (volumeJob_.isRunning() || volumeRevision_ == snapshot->segmentsRevision) return;
    volumeRevision_ = snapshot->segmentsRevision;
    volumeJob_.start([snapshot](const std::stop_token&) { return volumeOf(*snapshot); },
                     [this](Volume volume) {
                         const std::string days = volume.bucket == kDay ? "day" : countOf(volume.bucket / kDay, "day");
                         volumeCard_->setNote(toQt("Size for each " + (volume.bucket == kHour ? "hour" : days)));
                         volume_->setData(std::move(volume.chart));
                         // The segments may have changed meanwhile.
                         if (volumeRevision_ != sources().snapshot()->segmentsRevision) refreshSoon();
                     });
}

void OverviewPage::refreshFigures(const ClusterSnapshot& snapshot) {
    segments_->setValue(toQt(formatCount(std::ssize(snapshot.segments))),
                        "in " + toQt(countOf(std::ssize(snapshot.dataSources), "datasource")));
    const DiskUse disk = diskUseOf(snapshot);
    disk_->setValue(toQt(formatBytes(disk.copies.numBytes)), fillText(disk.copies.numBytes, disk.maxBytes));
    if (snapshot.loadQueues.hasData()) {
        queue_->setValue(toQt(formatCount(std::ssize(*snapshot.queue))),
                         snapshot.queue->empty() ? "Nothing waits" : countQueue(snapshot).text());
    } else {
        queue_->setValue("–", "Not known");
    }
    const LatencySummary latency = summarizeLatency(sources().connection()->queryLog().records());
    if (latency.numSucceeded > 0) {
        latency_->setValue(toQt(formatDuration(latency.p50)), "of " + toQt(countOf(latency.numSucceeded, "query")));
    } else {
        latency_->setValue("–", "None run yet");
    }
}

void OverviewPage::refreshDataSources(const ClusterSnapshot& snapshot) {
    int64_t numBytesOfAll = 0;
    for (const DataSourceSummary& dataSource : snapshot.dataSources)
        numBytesOfAll = wrappingAdd(numBytesOfAll, dataSource.segments.numBytes);
    const bool isFullyKnown = snapshot.knowsAllCopies() && snapshot.usedSegments.hasData();
    std::vector<Line> lines;
    lines.reserve(snapshot.dataSources.size());
    for (const DataSourceSummary& dataSource : snapshot.dataSources)
        lines.push_back({dataSource, numBytesOfAll, isFullyKnown});
    dataSources_->setHeightInRows(std::clamp(static_cast<int>(lines.size()), 2, 7));
    dataSources_->setPlaceholder(isFullyKnown ? "No datasource has a segment yet." : "No datasource is known so far.");
    dataSources_->setItems(std::move(lines));
}

}  // namespace henge
