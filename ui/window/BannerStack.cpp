#include "ui/window/BannerStack.h"

#include <QProgressBar>

#include "core/base/Text.h"
#include "core/base/Units.h"
#include "ui/base/Commands.h"
#include "ui/base/ShownZone.h"
#include "ui/base/Sources.h"
#include "ui/base/Wording.h"
#include "ui/membership/MembershipViews.h"
#include "ui/models/ClusterCells.h"
#include "ui/window/StatusLine.h"

namespace henge {

BannerStack::BannerStack(const PageContext& context)
    : context_(context), membership_(makeMembershipBanner(context)), progress_(new QProgressBar) {
    QVBoxLayout* column = makeColumn(8);
    setLayout(column);
    for (Banner* banner : {past_, membership_, stale_, failedLoads_, sample_, fault_}) column->addWidget(banner);
    progress_->setTextVisible(false);
    progress_->setFixedWidth(160);
    sample_->addTool(progress_);

    const auto addButton = [this](Banner* banner, const QString& text, auto action) {
        QPushButton* button = makeButton(text, {}, "chip");
        connect(button, &QPushButton::clicked, this, action);
        banner->addTool(button);
        return button;
    };
    toEvents_ = addButton(past_, "Another moment", [this] { emit context_.commands.pageWanted("events"); });
    toPresent_ = addButton(past_, "Back to now", [this] { context_.sources.showPresent(); });
    connect(&context_.sources, &Sources::switched, this, [this] {
        if (past_->isVisible() && !context_.sources.isPast()) fault_->hide();
    });
    addButton(sample_, "Cancel", [this] { context_.sources.cancelSample(); });
    addButton(failedLoads_, "Show the queue", [this] { emit context_.commands.pageWanted("queues"); });
    addButton(failedLoads_, "Clear", [this] {
        if (const auto node = context_.sources.embedded()) node->clearFailures();
    });
    addButton(fault_, "Dismiss", [this] { fault_->hide(); });
    connect(&context_.sources, &Sources::membershipChanged, this, [this] {
        if (!context_.sources.isJoined() && fault_->text() == toQt(kServesOnlyTheCluster)) fault_->hide();
    });
    connect(&context_.sources, &Sources::faultOccurred, this,
            [this](const QString& problem) { fault_->showMessage(Tone::kBad, problem); });
}

void BannerStack::pollPast(const QString& pageName) {
    const Sources& sources = context_.sources;
    if (!sources.isPast()) return past_->hide();
    const QString moment = shownMoment(sources.clock());
    past_->showMessage(
        Tone::kWarning,
        sources.isRecordingShown()
            ? "This is a recording of " + toQt(shortened(sources.connection()->title(), 60)) + ", at " + moment + "."
            : "This is the past: every page shows " + moment + ", " + toQt(formatAge(now() - sources.clock())) +
                  " ago.");
    toEvents_->setVisible(pageName != "events");
    toPresent_->setVisible(!sources.isRecordingShown());
}

void BannerStack::poll(const QString& pageName) {
    pollPast(pageName);
    const Sources& sources = context_.sources;
    const auto snapshot = sources.snapshot();
    if (const Freshness* stale = stalestPart(*snapshot)) {
        // When ZooKeeper is gone, that is the cause to name.
        const std::string& cause = snapshot->serverList.problem.empty() ? stale->problem : snapshot->serverList.problem;
        stale_->showMessage(Tone::kWarning, "Some of this is " + toQt(formatAge(sources.clock() - stale->asOf)) +
                                                " old. " + sentence(cause) +
                                                (sources.isPast() ? "" : " Henge keeps trying."));
    } else {
        stale_->hide();
    }

    // Those two pages tell of failures themselves.
    const bool tellsOfFailures = sources.isEmbeddedShown() && pageName != "queues" && pageName != "overview";
    if (const int64_t numFailed = tellsOfFailures ? countQueue(*snapshot).numFailed : 0; numFailed > 0) {
        const auto latest = std::ranges::find(snapshot->queue->rbegin(), snapshot->queue->rend(),
                                              QueueEntry::Stage::kFailed, &QueueEntry::stage);
        failedLoads_->showMessage(Tone::kBad,
                                  toQt(countOf(numFailed, "load")) + " failed. " + sentence(latest->failure));
    } else {
        failedLoads_->hide();
    }

    if (sources.isWritingSample()) {
        const auto [numDone, numTotal] = sources.sampleProgress();
        progress_->setMaximum(std::max(numTotal, 1));
        progress_->setValue(numDone);
        sample_->showMessage(Tone::kBusy,
                             numTotal > 0 ? QString("Making sample data: %1 of %2 segments").arg(numDone).arg(numTotal)
                                          : "Making sample data…");
    } else {
        sample_->hide();
    }
    setVisible(!std::ranges::all_of(std::array{past_, membership_, stale_, failedLoads_, sample_, fault_},
                                    &QWidget::isHidden));
}

}  // namespace henge
