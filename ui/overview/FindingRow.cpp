#include "ui/overview/FindingRow.h"

#include <QMouseEvent>

#include "core/base/Text.h"
#include "core/base/Units.h"
#include "ui/base/Commands.h"
#include "ui/base/Wording.h"
#include "ui/explain/CauseView.h"
#include "ui/explain/SegmentList.h"

namespace henge {

namespace {

constexpr int kIndent = 40;

}  // namespace

FindingRow::FindingRow(Commands& commands) : commands_(commands) {
    QVBoxLayout* words = makeColumn(1);
    words->addWidget(title_);
    words->addWidget(harm_);
    QHBoxLayout* row = makeRow(8);
    row->addSpacing(4);
    row->addWidget(icon_);
    row->addSpacing(8);
    row->addLayout(words, 1);
    row->addWidget(explain_);
    row->addWidget(fold_);
    heading_ = wrapLayout(row);
    heading_->setCursor(Qt::PointingHandCursor);
    column_->addWidget(makeDivider());
    column_->addWidget(heading_);
    setLayout(column_);

    explain_->setToolTip("The whole chain for one of its segments");
    fold_->setCheckable(true);
    fold_->setAccessibleName("Evidence and fix");
    fold_->setToolTip("Evidence and fix");
    connect(fold_, &QPushButton::toggled, this, [this](bool isUnfolded) {
        fold_->setIcon(themedIcon(isUnfolded ? "chevron-up" : "chevron-down"));
        refreshBody();
    });
    connect(explain_, &QPushButton::clicked, this,
            [this] { emit commands_.explanationWanted(SegmentId(finding_.examples.front()), false); });
}

void FindingRow::setFinding(const Checkup::Line& finding) {
    if (finding == finding_) return;
    finding_ = finding;
    icon_->setIcon(toneIcon(toneOf(finding.severity)));
    title_->setText(toQt(finding.title));
    harm_->setText(breakable(toQt(finding.harm.empty() ? shortened(finding.cause.evidence, 160) : finding.harm)));
    explain_->setVisible(!finding.examples.empty());

    refreshBody();
}

void FindingRow::mouseReleaseEvent(QMouseEvent* event) {
    if (event->button() == Qt::LeftButton && heading_->geometry().contains(event->pos())) fold_->toggle();
}

void FindingRow::refreshBody() {
    // With no harm to tell, that line holds the start of the evidence.
    harm_->setVisible(!finding_.harm.empty() || !isUnfolded());
    if (!body_ && isUnfolded()) {
        cause_ = new CauseView(commands_);
        listNote_ = makeParagraph({}, "muted");
        showAll_ = makeButton("Show segments", {}, "link");
        list_ = makeSegmentList(commands_);
        QHBoxLayout* caption = makeRow();
        caption->addWidget(listNote_, 1);
        caption->addWidget(showAll_);
        QVBoxLayout* column = makeColumn(6);
        column->setContentsMargins(kIndent, 0, 0, 4);
        column->addWidget(cause_);
        column->addLayout(caption);
        column->addWidget(list_);
        body_ = wrapLayout(column);
        column_->addWidget(body_);
        connect(showAll_, &QPushButton::clicked, this,
                [this] { emit commands_.segmentsWanted(toQt(finding_.filter)); });
    }
    if (!body_) return;
    if (isUnfolded()) {
        cause_->setCause(finding_.cause);
        refreshSegments();
    }
    body_->setVisible(isUnfolded());
}

void FindingRow::refreshSegments() {
    const int64_t numListed = std::ssize(finding_.examples);
    for (QWidget* part : std::initializer_list<QWidget*>{listNote_, list_}) part->setVisible(numListed > 0);
    showAll_->setVisible(!finding_.filter.empty());
    const std::string all = countOf(finding_.segments.numSegments, "segment");
    const std::string count = numListed < finding_.segments.numSegments ? formatCount(numListed) + " of " + all : all;
    listNote_->setText(toQt(count) + (numListed == 1 ? ". Click it" : ". Click one") + " for its explanation.");
    showInSegmentList(*list_, std::make_shared<std::vector<SegmentId>>(finding_.examples));
}

}  // namespace henge
