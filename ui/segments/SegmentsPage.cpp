#include "ui/segments/SegmentsPage.h"

#include <QComboBox>
#include <QFileDialog>
#include <QLineEdit>
#include <QMenu>
#include <QShortcut>
#include <QStackedWidget>

#include "core/base/Units.h"
#include "core/diagnosis/search/SegmentCsv.h"
#include "core/operations/UnusedSegments.h"
#include "ui/base/Commands.h"
#include "ui/base/ShownZone.h"
#include "ui/base/Sources.h"
#include "ui/base/SubjectMenu.h"
#include "ui/base/Wording.h"
#include "ui/segments/CoverageView.h"
#include "ui/segments/SegmentGroups.h"
#include "ui/segments/SegmentRows.h"
#include "ui/widgets/Banner.h"
#include "ui/widgets/Card.h"
#include "ui/widgets/DataTable.h"

namespace henge {

namespace {

constexpr const char* kExportText = "Export…";
/// A large table that changes all the time rests between renewals: a second for a million rows.
constexpr size_t kRowsPerMillisOfRest = 1000;
constexpr size_t kLargeTable = 200'000;
constexpr int kHiddenRenewalMillis = 3000;

}  // namespace

SegmentsPage::SegmentsPage(const PageContext& context)
    : Page(context, "segments", "Segments", "The segments"),
      filter_(makeFilterField(this, "Filter by id, date, state or server (Ctrl+F)")),
      view_(makePicker("View", 11)),
      scopeChip_(makeButton({}, "close", "chip")),
      count_(makeLabel({}, "muted")),
      showUnused_(commands().add("Look for unused segments", "search")),
      wantsUnused_(new Switch("Unused too")),
      unusedNote_(new Banner("unusedNote")),
      explain_(makeButton("Explain it", "explain")),
      drop_(makeButton("Drop…", "drop")),
      export_(makeButton(kExportText)),
      zoomOut_(makeButton("Show all time")),
      views_(new QStackedWidget),
      table_(new DataTable("segmentTable", SegmentRows::columns())),
      groups_(makeSegmentGroupTable()),
      coverage_(new CoverageView([this](Name dataSource, const Interval& interval) {
          SegmentScope scope = scope_;
          scope.dataSource = dataSource;
          scope.interval = interval;
          listSegmentsOf(scope);
      })) {
    layOut(context);
    connectParts();
    switchView();
    startTimer(kHiddenRenewalMillis);
}

void SegmentsPage::timerEvent(QTimerEvent*) {
    // An old snapshot soon shares nothing with the latest, and doubles the memory of a large cluster.
    if (isVisible() || !shown_ || shown_->segments.size() < kLargeTable) return;
    const auto latest = sources().snapshot();
    if (latest->segmentsRevision != shown_->segmentsRevision) takeSnapshot(latest);
}

void SegmentsPage::layOut(const PageContext& context) {
    auto* menu = new QMenu(this);
    menu->addActions({commands().loadFiles, commands().loadFolder, commands().loadSample});
    load_ = makeMenuButton("Load", "plus", menu);
    drop_->setToolTip("Drop the selected segments from the embedded node (Delete)");
    explain_->setToolTip("Why the selected segment is, or is not, where it should be (Enter)");
    auto* changes = new QMenu(this);
    connect(changes, &QMenu::aboutToShow, this, [this, changes, context] {
        changes->clear();
        addSegmentChanges(*changes, context, selectedIds());
    });
    change_ = makeMenuButton("Change", {}, changes);
    export_->setToolTip("Save the rows of the table as CSV");
    zoomOut_->setToolTip("Zoom out (Home). Ctrl and the wheel, or + and -, zoom; the arrow keys move");
    for (QWidget* tool : {explain_, change_, drop_, export_, zoomOut_, load_}) tools().addWidget(tool);

    wantsUnused_->setToolTip("Ask the Coordinator, once, for the segments that are marked unused");
    view_->setObjectName("segmentView");
    view_->setProperty(kIsPartOfLayout, true);
    view_->addItems({"Table", "Timeline"});
    for (const auto& [title, field] :
         {std::pair("By datasource", SegmentField::kDataSource), std::pair("By state", SegmentField::kState),
          std::pair("By server", SegmentField::kServers), std::pair("By version", SegmentField::kVersion)})
        view_->addItem(title, static_cast<int>(field));
    scopeChip_->setObjectName("segmentScope");
    scopeChip_->hide();
    QHBoxLayout* row = makeRow(kGap);
    row->addWidget(view_);
    row->addWidget(filter_, 100);
    row->addWidget(wantsUnused_);
    row->addStretch(1);
    row->addWidget(count_);
    table_->setSpareColumns({"Version", "Size", "Queued", "Servers", "Part"});
    for (QWidget* view : std::initializer_list<QWidget*>{table_, coverage_, groups_}) views_->addWidget(view);
    content().addLayout(row);
    content().addWidget(scopeChip_, 0, Qt::AlignLeft);
    content().addWidget(unusedNote_);
    content().addWidget(new Card({}, views_), 1);
}

void SegmentsPage::connectParts() {
    connect(filter_, &QLineEdit::textChanged, this, [this](const QString& text) {
        table_->scrollToTop();
        table_->rows().setFilter(text.toStdString());
        if (views_->currentWidget() != table_) renewView();
    });
    connect(view_, &QComboBox::currentIndexChanged, this, &SegmentsPage::switchView);
    connect(scopeChip_, &QPushButton::clicked, this, [this] { listSegmentsOf({}); });
    connect(wantsUnused_, &Switch::toggled, this, &SegmentsPage::listUnused);
    connect(showUnused_, &QAction::triggered, wantsUnused_, &Switch::toggle);
    connect(zoomOut_, &QPushButton::clicked, coverage_, &CoverageView::showAll);
    connect(export_, &QPushButton::clicked, this, &SegmentsPage::askForExport);
    connect(groups_, &DataTable::activated, this, [this] {
        if (const SegmentTally* group = groups_->selectedItem()) listSegmentsOf(SegmentScope(group->scope));
    });
    connect(groups_, &DataTable::selectionRenewed, this, &SegmentsPage::refreshCount);
    connect(&commands(), &Commands::dataSourceWanted, this, [this](Name dataSource) {
        filter_->clear();
        listSegmentsOf({dataSource});
        emit commands().pageWanted(objectName());
    });
    connect(table_, &DataTable::subjectChosen, &commands(), &Commands::detailsWanted);
    connect(table_, &DataTable::selectionRenewed, this, &SegmentsPage::refreshCount);
    connect(explain_, &QPushButton::clicked, this, &SegmentsPage::explainSelected);
    connect(table_, &DataTable::activated, this, &SegmentsPage::explainSelected);
    connect(drop_, &QPushButton::clicked, this, &SegmentsPage::dropSelected);
    connect(&commands(), &Commands::segmentsWanted, this, [this](const QString& filter) {
        filter_->setText(filter);
        listSegmentsOf({});
        emit commands().pageWanted(objectName());
    });
    new QShortcut(QKeySequence::Delete, table_, this, &SegmentsPage::dropSelected, Qt::WidgetShortcut);
}

void SegmentsPage::refresh(const std::shared_ptr<const ClusterSnapshot>& snapshot) {
    const bool isNews = !shown_ || shown_->segmentsRevision != snapshot->segmentsRevision ||
                        shown_->queue != snapshot->queue || shown_->knowsAllCopies() != snapshot->knowsAllCopies();
    if (isNews && (!shown_ || sinceRenewal_.elapsedMillis() * kRowsPerMillisOfRest >=
                                  static_cast<double>(shown_->segments.size()))) {
        takeSnapshot(snapshot);
    } else if (isNews) {
        refreshSoon();
    }
    wantsUnused_->setVisible(!snapshot->isStandalone);
    if (snapshot->segments.size() == 0 && !wantsUnused_->isChecked()) {
        showNotice(emptyNotice(*snapshot));
        return;
    }
    const bool isOwn = sources().isEmbeddedShown() && !sources().isJoined();
    const bool isTable = views_->currentWidget() == table_;
    change_->setVisible(isTable && !isOwn && !sources().isPast());
    load_->setVisible(isOwn);
    drop_->setVisible(isTable && isOwn);
    showContent();
}

void SegmentsPage::takeSnapshot(const std::shared_ptr<const ClusterSnapshot>& snapshot) {
    const auto take = [this](std::shared_ptr<const ClusterSnapshot> next) {
        shown_ = std::move(next);
        renewView();
    };
    if (!unused_) return take(snapshot);
    if (!mergeJob_.isRunning())
        mergeJob_.start(
            [snapshot, unused = unused_](const std::stop_token&) { return withUnusedSegments(*snapshot, *unused); },
            take);
}

void SegmentsPage::listUnused() {
    unusedJob_.cancel();
    mergeJob_.cancel();
    unusedNote_->hide();
    if (std::exchange(unused_, nullptr) && shown_) takeSnapshot(sources().snapshot());
    refreshSoon();
    if (!wantsUnused_->isChecked()) return;
    unusedNote_->showMessage(Tone::kBusy, "Asking the Coordinator for the unused segments…");
    unusedJob_.start(
        [connection = sources().connection(), dataSource = scope_.dataSource](const std::stop_token& stop) {
            return listUnusedSegments(*connection, dataSource, stop);
        },
        [this](Result<UnusedSegmentList> list) {
            if (!list)
                return unusedNote_->showMessage(Tone::kWarning,
                                                "No unused segments are shown. " + sentence(list.error().message));
            unusedNote_->showMessage(list->gaps.empty() ? Tone::kPlain : Tone::kWarning,
                                     toQt(fmt::format("{} listed at {}; switch it off and on to ask again. {}",
                                                      countOf(std::ssize(list->segments), "unused segment"),
                                                      shownMoment(sources().clock()).toStdString(), list->gaps))
                                         .trimmed());
            unused_ = std::make_shared<const std::vector<SegmentSummary>>(std::move(list->segments));
            takeSnapshot(sources().snapshot());
        });
}

void SegmentsPage::renewView() {
    if (!shown_) return;
    sinceRenewal_ = {};
    if (views_->currentWidget() == table_) return table_->rows().setRows(std::make_shared<SegmentRows>(shown_, scope_));
    const auto search = std::make_shared<const SegmentSearch>(shown_, scope_);
    if (views_->currentWidget() == coverage_) return coverage_->setSearch(search, filter_->text().toStdString());
    groupJob_.start(
        [search, filter = filter_->text().toStdString(), by = static_cast<SegmentField>(view_->currentData().toInt())](
            const std::stop_token& stop) { return search->group(filter, by, stop); },
        [this](std::vector<SegmentTally> groups) { groups_->setItems(std::move(groups)); });
}

void SegmentsPage::switchView() {
    groupJob_.cancel();
    groups_->rows().clear();
    // A view out of sight would keep a whole old snapshot in memory.
    table_->rows().clear();
    coverage_->setSearch(std::make_shared<SegmentSearch>(std::make_shared<ClusterSnapshot>()), {});
    views_->setCurrentIndex(std::min(view_->currentIndex(), views_->count() - 1));
    setMainWidget(views_->currentWidget());
    for (QWidget* tool : {explain_, export_}) tool->setVisible(views_->currentWidget() == table_);
    zoomOut_->setVisible(views_->currentWidget() == coverage_);
    renewView();
    refreshCount();
    refreshSoon();
}

void SegmentsPage::listSegmentsOf(const SegmentScope& scope) {
    const SegmentScope earlier = std::exchange(scope_, scope);
    if (earlier != scope) table_->rows().clear();
    if (earlier.dataSource != scope.dataSource && wantsUnused_->isChecked()) listUnused();
    const QString text = "Only " + scopeText(scope_);
    scopeChip_->setText(plainCaption(fontMetrics().elidedText(text, Qt::ElideMiddle, fontMetrics().height() * 26)));
    scopeChip_->setToolTip(plainToolTip(text + ". Click to show all segments again."));
    scopeChip_->setVisible(scope_ != SegmentScope());
    view_->currentIndex() == 0 ? renewView() : view_->setCurrentIndex(0);
    if (isVisible()) takeFocus();
}

void SegmentsPage::forgetSource() {
    shown_.reset();
    wantsUnused_->setChecked(false);
    groupJob_.cancel();
    filter_->clear();
    scope_ = {};
    scopeChip_->hide();
    coverage_->setSearch(std::make_shared<SegmentSearch>(std::make_shared<ClusterSnapshot>()), {});
    coverage_->showAll();
}

Notice SegmentsPage::emptyNotice(const ClusterSnapshot& snapshot) const {
    if (sources().isEmbeddedShown()) {
        return emptyNodeNotice(
            "No segments yet",
            "Load some into the embedded node, or drop segment files and folders anywhere in this window.");
    }
    if (!snapshot.isSettled())
        return {"waiting", "Reading the segments…", "Henge is asking the Coordinator and each Historical."};
    if (!snapshot.usedSegments.hasData()) {
        return {"warning",
                "No segments are known",
                sentence(snapshot.usedSegments.problem) + "\nHenge keeps trying.",
                {},
                Tone::kWarning};
    }
    return {"segments",
            "This cluster has no segments",
            "They will show here as soon as an ingestion task publishes them.",
            {showUnused_}};
}

void SegmentsPage::refreshCount() {
    if (views_->currentWidget() != table_) {
        const bool isGrouped = views_->currentWidget() == groups_ && groups_->rows().shownRows();
        count_->setText(isGrouped ? toQt(countOf(groups_->rows().rowCount(), "group")) + "; double-click one to list it"
                                  : QString());
        return groups_->setPlaceholder(isGrouped ? "No segment matches every word of the filter."
                                                 : "Grouping the segments…");
    }
    const auto& rows = table_->rows().shownRows();
    const int numAll = rows ? rows->size() : 0;
    const int numSelected = table_->numSelected();
    QString text = toQt(countOf(numAll, "segment"));
    if (table_->rows().rowCount() < numAll) text.prepend(toQt(formatCount(table_->rows().rowCount())) + " of ");
    if (numSelected > 0) text += ", " + toQt(formatCount(numSelected)) + " selected";
    count_->setText(rows ? text : QString());
    explain_->setEnabled(numSelected == 1);
    drop_->setEnabled(numSelected > 0);
    export_->setEnabled(exportJob_.isRunning() || table_->rows().rowCount() > 0);
    table_->setPlaceholder(rows && numAll == 0 ? "There are no segments."
                           : rows ? "No segment matches every word of the filter. Try fewer words, or clear it."
                                  : "Listing the segments…");
}

std::vector<SegmentId> SegmentsPage::selectedIds() const {
    std::vector<SegmentId> ids;
    for (const int row : table_->selectedSourceRows())
        ids.push_back(static_cast<const SegmentRows&>(*table_->rows().shownRows()).at(row).id);
    return ids;
}

void SegmentsPage::explainSelected() {
    if (table_->numSelected() == 1) emit commands().explanationWanted(selectedIds().front(), false);
}

void SegmentsPage::dropSelected() {
    if (table_->numSelected() > 0) emit commands().actionWanted(DropSegments{selectedIds()});
}

void SegmentsPage::askForExport() {
    if (exportJob_.isRunning()) {
        exportJob_.cancel();
        return export_->setText(kExportText);
    }
    auto* dialog = new QFileDialog(this, "Export the segments", "segments.csv", "CSV (*.csv)");
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setAcceptMode(QFileDialog::AcceptSave);
    dialog->setDefaultSuffix("csv");
    connect(dialog, &QFileDialog::fileSelected, this, &SegmentsPage::exportTo);
    dialog->open();
}

void SegmentsPage::exportTo(const QString& path) {
    const auto rows = std::static_pointer_cast<const SegmentRows>(table_->rows().shownRows());
    if (!rows) return;
    std::vector<int> positions(table_->rows().rowCount());
    for (int row = 0; row < std::ssize(positions); ++row) positions[row] = table_->rows().sourceRow(row);
    const QString done = "Exported " + toQt(countOf(std::ssize(positions), "segment"));
    export_->setText("Cancel the export");
    exportJob_.start(
        [rows, positions = std::move(positions), file = Path(path.toStdString())](const std::stop_token& stop) {
            return attempt([&] { writeSegmentsCsv(rows->search(), positions, file, stop); });
        },
        [this, done](const Result<>& written) {
            export_->setText(kExportText);
            if (written) return count_->setText(done);
            emit sources().faultOccurred("The segments were not exported. " + sentence(written.error().message));
        });
}

}  // namespace henge
