#include "ui/base/Page.h"

#include <QStackedLayout>

#include "ui/base/Commands.h"
#include "ui/base/Sources.h"
#include "ui/base/Wording.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/DataTable.h"

namespace henge {

namespace {

constexpr size_t kLargeCluster = 100'000;
constexpr double kRestMillis = 450;

}  // namespace

Page::Page(const PageContext& context, const QString& name, const QString& title, QString subject)
    : context_(context),
      subject_(std::move(subject)),
      content_(makeColumn()),
      tools_(makeRow()),
      toolBar_(wrapLayout(tools_)),
      stack_(new QStackedLayout),
      emptyState_(new EmptyState) {
    setObjectName(name);
    setWindowTitle(title);
    QHBoxLayout* header = makeRow();
    header->addStrut(34);
    header->addWidget(makeLabel(title, "title"));
    header->addStretch();
    header->addWidget(toolBar_);
    QVBoxLayout* column = makeColumn();
    setLayout(column);
    column->addLayout(header);
    column->addLayout(stack_, 1);
    stack_->addWidget(emptyState_);
    stack_->addWidget(wrapLayout(content_));

    connect(&sources(), &Sources::switched, this, [this] {
        for (DataTable* table : findChildren<DataTable*>()) {
            if (!table->property("isClearedByPage").toBool()) table->rows().clear();
        }
        forgetSource();
        if (isVisible()) refreshNow();
    });
}

std::pair<uint64_t, uint64_t> Page::latestRevisions() const {
    const auto connection = sources().connection();
    return connection ? std::pair(connection->snapshot()->revision, connection->queryLog().latestSerial()) : revisions_;
}

void Page::poll() {
    // A large cluster changes all the time, and nobody reads its figures ten times a second.
    const bool isResting = revisions_.first != 0 && sources().snapshot()->segments.size() >= kLargeCluster &&
                           sinceRefresh_.elapsedMillis() < kRestMillis;
    if (!isResting && (revisions_ != latestRevisions() || sinceRefresh_.elapsedMillis() >= kSecond)) refreshNow();
}

void Page::takeFocus() { (mainWidget_ && mainWidget_->isVisibleTo(this) ? mainWidget_ : this)->setFocus(); }

void Page::refreshNow() {
    sinceRefresh_ = {};
    revisions_ = latestRevisions();
    const auto snapshot = sources().snapshot();
    if (snapshot->serverList.hasData()) {
        refresh(snapshot);
    } else {
        showNotice(connectionNotice(snapshot->serverList));
    }
}

Notice Page::connectionNotice(const Freshness& serverList) const {
    if (sources().isEmbeddedShown()) {
        if (sources().openingProblem().empty())
            return {"waiting", "Opening the embedded node…", subject_ + " will show here once it has read its cache."};
        return {"bad",
                "The embedded node could not be opened",
                sentence(sources().openingProblem()),
                {commands().reopenEmbedded, commands().connectToCluster},
                Tone::kBad};
    }
    const std::vector actions{commands().changeAddress, commands().showEmbedded};
    if (serverList.state == Freshness::State::kLoading) {
        return {"waiting", "Connecting to " + sources().title() + "…",
                subject_ + " will show here once the cluster answers.", actions};
    }
    return {"warning", "Not connected",
            sentence(serverList.problem) + "\nHenge keeps trying. " + subject_ +
                " will show here once it finds the cluster.",
            actions, Tone::kWarning};
}

void Page::showContent() {
    stack_->setCurrentIndex(1);
    toolBar_->show();
    if (hasFocus()) takeFocus();
}

void Page::showNotice(const Notice& notice) {
    // Or Qt would hand the focus to some button.
    if (stack_->widget(1)->isAncestorOf(window()->focusWidget())) setFocus();
    emptyState_->setNotice(notice);
    stack_->setCurrentIndex(0);
    toolBar_->hide();
}

void Page::showEvent(QShowEvent*) { refreshNow(); }

Notice Page::emptyNodeNotice(const QString& title, const QString& text) const {
    if (!sources().isJoined())
        return {objectName(), title, text, {commands().loadSample, commands().loadFiles, commands().loadFolder}};
    return {objectName(),
            title,
            "The node serves the cluster, and gets segments once a rule names its tier, " +
                toQt(sources().membership().terms.tier.str()) + ".",
            {commands().showClusterRules, commands().leaveCluster}};
}

}  // namespace henge
