#include "ui/segments/SegmentsPage.h"

#include <QLineEdit>
#include <QMenu>
#include <QShortcut>

#include "core/base/Units.h"
#include "ui/base/Commands.h"
#include "ui/base/Sources.h"
#include "ui/base/SubjectMenu.h"
#include "ui/base/Wording.h"
#include "ui/segments/SegmentRows.h"
#include "ui/widgets/Card.h"
#include "ui/widgets/DataTable.h"

namespace henge {

SegmentsPage::SegmentsPage(const PageContext& context)
    : Page(context, "segments", "Segments", "The segments"),
      filter_(makeFilterField(this, "Filter by id, date, state or server (Ctrl+F)")),
      count_(makeLabel({}, "muted")),
      explain_(makeButton("Explain it", "explain")),
      drop_(makeButton("Drop…", "drop")),
      table_(new DataTable("segmentTable", SegmentRows::columns())) {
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
    for (QWidget* tool : {explain_, change_, drop_, load_}) tools().addWidget(tool);

    QHBoxLayout* row = makeRow(kGap);
    row->addWidget(filter_, 100);
    row->addStretch(1);
    row->addWidget(count_);
    setMainWidget(table_);
    table_->setSpareColumns({"Version", "Size", "Servers", "Part"});
    content().addLayout(row);
    content().addWidget(new Card({}, table_), 1);

    connect(filter_, &QLineEdit::textChanged, this, [this](const QString& text) {
        table_->scrollToTop();
        table_->rows().setFilter(text.toStdString());
    });
    connect(table_, &DataTable::subjectChosen, &commands(), &Commands::detailsWanted);
    connect(table_, &DataTable::selectionRenewed, this, &SegmentsPage::refreshCount);
    connect(explain_, &QPushButton::clicked, this, &SegmentsPage::explainSelected);
    connect(table_, &DataTable::activated, this, &SegmentsPage::explainSelected);
    connect(drop_, &QPushButton::clicked, this, &SegmentsPage::dropSelected);
    connect(&commands(), &Commands::segmentsWanted, this, [this](const QString& filter) {
        filter_->setText(filter);
        emit commands().pageWanted(objectName());
    });
    new QShortcut(QKeySequence::Delete, table_, this, &SegmentsPage::dropSelected, Qt::WidgetShortcut);
}

void SegmentsPage::refresh(const std::shared_ptr<const ClusterSnapshot>& snapshot) {
    const std::pair state(snapshot->segmentsRevision, snapshot->knowsAllCopies());
    if (std::exchange(shown_, state) != state) table_->rows().setRows(std::make_shared<SegmentRows>(snapshot));
    if (snapshot->segments.size() == 0) {
        showNotice(emptyNotice(*snapshot));
        return;
    }
    const bool isOwn = sources().isEmbeddedShown() && !sources().isJoined();
    change_->setVisible(!isOwn);
    load_->setVisible(isOwn);
    drop_->setVisible(isOwn);
    showContent();
}

void SegmentsPage::forgetSource() {
    shown_.reset();
    filter_->clear();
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
    return {"segments", "This cluster has no segments",
            "They will show here as soon as an ingestion task publishes them."};
}

void SegmentsPage::refreshCount() {
    const auto& rows = table_->rows().shownRows();
    const int numAll = rows ? rows->size() : 0;
    const int numSelected = table_->numSelected();
    QString text = toQt(countOf(numAll, "segment"));
    if (table_->rows().rowCount() < numAll) text.prepend(toQt(formatCount(table_->rows().rowCount())) + " of ");
    if (numSelected > 0) text += ", " + toQt(formatCount(numSelected)) + " selected";
    count_->setText(rows ? text : QString());
    explain_->setEnabled(numSelected == 1);
    drop_->setEnabled(numSelected > 0);
    table_->setPlaceholder(rows ? "No segment matches every word of the filter. Try fewer words, or clear it."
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

}  // namespace henge
