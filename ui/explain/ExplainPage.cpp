#include "ui/explain/ExplainPage.h"

#include <QClipboard>
#include <QGuiApplication>
#include <QProgressBar>
#include <QScrollArea>
#include <QScrollBar>
#include <QShortcut>

#include "core/base/Units.h"
#include "core/diagnosis/Report.h"
#include "core/operations/Investigation.h"
#include "ui/base/Commands.h"
#include "ui/base/ShownZone.h"
#include "ui/base/Sources.h"
#include "ui/base/Wording.h"
#include "ui/explain/RangeReport.h"
#include "ui/explain/SegmentReport.h"
#include "ui/explain/Starters.h"
#include "ui/widgets/FormDialog.h"

namespace henge {

namespace {

/// One slow server must not hold up a question from the command line for ever.
constexpr Millis kMaxWaitForSnapshot = 15 * kSecond;
constexpr size_t kMaxHistory = 50;

QString probeOutcome(const std::vector<Name>& probed) {
    if (probed.empty()) return "The probe sent nothing, because no load of this segment seems to fail now.";
    std::vector<std::string> names;
    names.reserve(probed.size());
    for (const Name server : probed) names.push_back(server.str());
    return "The probe sent a real load order to " + toQt(listed(names)) + " at " + shownMoment(now()) + ".";
}

}  // namespace

ExplainPage::ExplainPage(const PageContext& context)
    : Page(context, "explain", "Explain", "Explanations"),
      starters_(new Starters(context)),
      startersArea_(makeScrolling(starters_)),
      report_(static_cast<QScrollArea*>(makeScrolling(new QWidget))) {
    for (QWidget* tool : std::initializer_list<QWidget*>{age_, back_, again_, copy_}) tools().addWidget(tool);
    back_->setShortcut(QKeySequence("Alt+Left"));
    back_->setAccessibleName("Back");
    back_->setToolTip("Back to the explanation before this one (Alt+Left)");
    again_->setShortcut(QKeySequence("F5"));
    again_->setToolTip("Ask the cluster afresh (F5). This never repeats a probe.");

    auto* bar = new QProgressBar;
    bar->setRange(0, 0);
    bar->setFixedWidth(100);
    QPushButton* stop = makeButton("Cancel", {}, "chip");
    progress_->addTool(bar);
    progress_->addTool(stop);
    for (QWidget* part : std::initializer_list<QWidget*>{form_, progress_, message_}) content().addWidget(part);
    content().addWidget(startersArea_, 1);
    content().addWidget(report_, 1);
    setMainWidget(form_);

    connect(form_, &ExplainForm::submitted, this,
            [this](const ExplainRequest& request) { open(request, Probe::kNone); });
    connect(starters_, &Starters::dataSourceChosen, this, [this](Name dataSource) {
        form_->fill({toQt(dataSource.str())});
        form_->submit();
    });
    connect(&commands(), &Commands::explanationWanted, this, [this](const SegmentId& segment, bool isProbe) {
        if (sources().isJoined()) sources().showCluster();
        if (isProbe) {
            confirmProbe(segment);
        } else {
            explain(segment, Probe::kNone);
        }
    });
    connect(&commands(), &Commands::rangeExplanationWanted, this, [this](Name dataSource) {
        if (sources().isJoined()) sources().showCluster();
        emit commands().pageWanted(objectName());
        emit starters_->dataSourceChosen(dataSource);
    });
    connect(back_, &QPushButton::clicked, this, &ExplainPage::goBack);
    connect(again_, &QPushButton::clicked, this, [this] { look(Probe::kNone); });
    connect(copy_, &QPushButton::clicked, this, [this] { QGuiApplication::clipboard()->setText(toQt(text_)); });
    connect(stop, &QPushButton::clicked, this, &ExplainPage::cancel);
    new QShortcut(QKeySequence::Cancel, this, this, &ExplainPage::cancel);
    refreshTools();
}

void ExplainPage::askWhenReady(const TypedQuestion& question) {
    form_->fill(question);
    waiting_.emplace();
}

void ExplainPage::catchUp() {
    starters_->hurry();
    if (!sources().snapshot()->serverList.hasData()) return;
    // Loads into the embedded node may have ended since it was asked.
    if (waiting_ || (sources().isEmbeddedShown() && form_->request())) {
        form_->setSnapshot(sources().snapshot());
        form_->submit();
    }
    refreshSoon();
}

void ExplainPage::refresh(const std::shared_ptr<const ClusterSnapshot>& snapshot) {
    if (snapshot->isStandalone && sources().isJoined()) {
        showNotice({"explain",
                    "The cluster decides what this node holds",
                    "Ask there why a segment is, or is not, on this machine.",
                    {commands().showCluster}});
        return;
    }
    form_->setSnapshot(snapshot);
    if (waiting_ && (snapshot->isSettled() || waiting_->elapsedMillis() > kMaxWaitForSnapshot)) {
        waiting_.reset();
        form_->submit();
    }
    if (history_.empty()) {
        starters_->poll();
    } else if (checkedAt_ && !job_.isRunning() && basis() != basis_) {
        look(Probe::kNone);
    }
    refreshTools();
    showContent();
}

void ExplainPage::forgetSource() {
    job_.cancel();
    // Another moment of the same source gets the same question.
    const bool isSameSource = std::exchange(historySerial_, sources().historySerial()) == historySerial_;
    if (!isSameSource) history_.clear();
    showReport(nullptr);
    message_->hide();
    starters_->forget();
    form_->setPastMoment(sources().isPast() ? std::optional(sources().clock()) : std::nullopt);
    form_->setSnapshot(sources().snapshot());
    if (!waiting_ && !isSameSource) form_->fill({});
    if (!history_.empty()) look(Probe::kNone);
    refreshTools();
}

void ExplainPage::refreshTools() {
    const bool isAsked = !history_.empty();
    startersArea_->setVisible(!isAsked);
    report_->setVisible(isAsked);
    for (QWidget* tool : {back_, again_, copy_}) tool->setVisible(isAsked);
    again_->setEnabled(!job_.isRunning());
    copy_->setEnabled(checkedAt_.has_value());
    const QString age = checkedAt_ ? "Checked " + toQt(formatAge(now() - *checkedAt_)) + " ago" : QString();
    age_->setText(checkedAt_ && job_.isRunning() ? "Checking…" : age);

    // A quick second look should not make the report jump.
    const auto elapsed = static_cast<Millis>(sinceStart_.elapsedMillis());
    if (job_.isRunning() && (!checkedAt_ || isProbing_ || elapsed > kSecond)) {
        const QString work = isProbing_ ? "Probing with a real load order…" : "Gathering the evidence…";
        progress_->showMessage(Tone::kBusy, elapsed > kSecond ? work + ' ' + toQt(formatAge(elapsed)) : work);
    } else {
        progress_->hide();
    }
}

void ExplainPage::explain(const SegmentId& segment, Probe probe) {
    const ExplainRequest request{{toQt(segment.str())}, segment.str()};
    form_->fill(request.typed);
    open(request, probe);
    emit commands().pageWanted(objectName());
}

void ExplainPage::confirmProbe(const SegmentId& segment) {
    if (!sources().acceptsChanges()) return;
    auto* dialog = new FormDialog(
        "Send a real load order?",
        breakable("Druid keeps the reason for a failed load in a log. To learn it, Henge repeats the Coordinator's own "
                  "order to load this segment, on the servers of the cluster at " +
                  sources().title() + " where it seems to fail:\n\n" + toQt(segment.str()) +
                  "\n\nThe order is real, even on a read-only connection. If it works, the server keeps the segment."),
        "Send the order", window());
    connect(&sources(), &Sources::switched, dialog, &QDialog::reject);
    connect(dialog, &QDialog::accepted, this, [this, segment] { explain(segment, Probe::kRepeatOrder); });
    dialog->open();
}

void ExplainPage::open(const ExplainRequest& request, Probe probe) {
    waiting_.reset();
    const auto keyOf = [](const ExplainRequest& each) {
        return std::tie(each.segment, each.dataSource, each.interval);
    };
    if (!history_.empty() && keyOf(history_.back()) == keyOf(request)) {
        history_.pop_back();
    } else {
        showReport(nullptr);
    }
    if (history_.size() == kMaxHistory) history_.erase(history_.begin());
    history_.push_back(request);
    look(probe);
}

void ExplainPage::goBack() {
    cancel();
    history_.pop_back();
    showReport(nullptr);
    message_->hide();
    form_->fill(history_.empty() ? TypedQuestion() : history_.back().typed);
    if (!history_.empty()) look(Probe::kNone);
    refreshTools();
    refreshSoon();
}

ExplainPage::Basis ExplainPage::basis() const {
    const auto connection = sources().connection();
    const auto snapshot = connection->snapshot();
    const uint64_t numClears = connection->evidence().numClears();
    for (const SegmentId& id : readingsOfSegmentId(history_.back().segment)) {
        if (const SegmentRow* row = snapshot->segments.find(id))
            return {numClears, row->usage, {row->servers.begin(), row->servers.end()}};
    }
    return {numClears, std::nullopt, {}};
}

void ExplainPage::look(Probe probe) {
    historySerial_ = sources().historySerial();
    const auto connection = sources().connection();
    if (!connection) return;
    basis_ = basis();
    isProbing_ = probe == Probe::kRepeatOrder;
    sinceStart_ = {};
    job_.start([connection, request = history_.back(),
                probe](const std::stop_token& stop) { return investigate(*connection, request, probe, stop); },
               [this](const Result<Outcome>& outcome) { finish(outcome); });
    if (isProbing_ || !checkedAt_ || !isProbeTold_) message_->hide();
    refreshTools();
}

Result<ExplainPage::Outcome> ExplainPage::investigate(Connection& connection, const ExplainRequest& request,
                                                      Probe probe, const std::stop_token& stop) {
    return attempt([&]() -> Outcome {
        if (!request.segment.empty()) {
            const Explanation found = orThrow(explainSegment(connection, request.segment, probe, stop));
            return {[found](Commands& commands) { return makeSegmentReport(found, commands); }, reportOf(found),
                    found.probed};
        }
        const auto found = std::make_shared<const ExplainedRange>(
            orThrow(explainRange(connection, request.dataSource, request.interval, probe, stop)));
        return {[found, request](Commands& commands) {
                    return makeRangeReport(found, request.zone, request.typed.zone, commands);
                },
                reportOf(*found, request.zone, request.typed.zone.toStdString())};
    });
}

void ExplainPage::cancel() {
    if (!job_.isRunning()) return;
    job_.cancel();
    tell(Tone::kMuted, "Cancelled.");
}

void ExplainPage::finish(const Result<Outcome>& outcome) {
    if (!outcome) {
        tell(Tone::kBad, sentence(outcome.error().message));
        return;
    }
    const int place = report_->verticalScrollBar()->value();
    showReport(outcome->makeReport(commands()));
    report_->verticalScrollBar()->setValue(place);
    text_ = outcome->text;
    checkedAt_ = now();
    isProbeTold_ = isProbeTold_ || isProbing_;
    if (isProbing_) message_->showMessage(Tone::kMuted, probeOutcome(outcome->probed));
    refreshTools();
}

void ExplainPage::tell(Tone tone, const QString& text) {
    isProbeTold_ = false;
    message_->showMessage(tone, isProbing_ ? text + " The load order may have been sent already." : text);
    refreshTools();
}

void ExplainPage::showReport(QWidget* report) {
    // One of its own buttons may have led here.
    report_->takeWidget()->deleteLater();
    report_->setWidget(report ? report : new QWidget);
    if (report) return;
    checkedAt_.reset();
    isProbeTold_ = false;
}

}  // namespace henge
