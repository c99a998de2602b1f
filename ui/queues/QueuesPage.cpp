#include "ui/queues/QueuesPage.h"

#include "core/base/Units.h"
#include "core/operations/Investigation.h"
#include "ui/base/Commands.h"
#include "ui/base/Sources.h"
#include "ui/base/Wording.h"
#include "ui/models/ClusterCells.h"
#include "ui/widgets/ActivityTable.h"

namespace henge {

namespace {

/// The same one from look to look, and one with a reason if there is any.
std::optional<QueueEntry> firstFailureIn(const std::vector<QueueEntry>& queue) {
    const auto rank = [](const QueueEntry& entry) {
        return std::tuple(!isFailing(entry), entry.failure.empty(), std::string_view(entry.subject));
    };
    const auto first = std::ranges::min_element(queue, {}, rank);
    return first != queue.end() && isFailing(*first) ? std::optional(*first) : std::nullopt;
}

/// A longer queue is ranked on a worker.
constexpr size_t kMaxRankedAtOnce = 500;

/// Quick loads come and go between two samples of the queues' length, and show only here.
Series finishRateOf(const std::vector<Activity>& finished, const Interval& span) {
    Millis step = kSecond;
    for (const Millis longer : {10 * kSecond, kMinute, 10 * kMinute, kHour}) {
        if ((span.end - span.start) / step > 300) step = longer;
    }
    Series series{"Finished in " + toQt(formatAge(step)), Series::Style::kSteps};
    const Millis origin = span.start - span.start % step;
    for (Millis time = origin; time <= span.end; time += step) series.points.push_back({time, 0});
    for (const Activity& activity : finished) {
        if (activity.time >= origin && activity.time <= span.end)
            ++series.points[(activity.time - origin) / step].value;
    }
    return series;
}

}  // namespace

QueuesPage::QueuesPage(const PageContext& context)
    : Page(context, "queues", "Queues", "The load queues"),

      finished_(makeActivityTable("finishedTable")) {
    reason_->addTool(explain_);
    tools().addWidget(retry_);
    tools().addWidget(clear_);
    chart_->setPlaceholder("The queues' length will show here as it changes.");
    auto* chartCard = new Card("Loads and drops", chart_);
    chartCard->setNote("Segments, over time");
    content().addWidget(reason_);
    QVBoxLayout* column = makeColumn();
    column->addWidget(serversCard_);
    column->addWidget(queueCard_, 3);
    column->addWidget(chartCard, 2);
    column->addWidget(new Card("Recently finished", finished_), 2);
    serversCard_->hide();
    for (QWidget* part : std::initializer_list<QWidget*>{chart_, queue_, finished_})
        part->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Ignored);
    content().addWidget(makeScrolling(wrapLayout(column)));

    connect(queue_, &DataTable::subjectChosen, &commands(), &Commands::detailsWanted);
    connect(finished_, &DataTable::subjectChosen, &commands(), &Commands::detailsWanted);
    connect(servers_, &DataTable::subjectChosen, &commands(), &Commands::detailsWanted);
    connect(explain_, &QPushButton::clicked, this,
            [this] { emit commands().explanationWanted(*segmentOfReason_, false); });
    connect(queue_, &DataTable::selectionRenewed, this, &QueuesPage::refreshReason);
    connect(retry_, &QPushButton::clicked, this, [this] { sources().embedded()->retryFailures(); });
    connect(clear_, &QPushButton::clicked, this, [this] { sources().embedded()->clearFailures(); });
}

void QueuesPage::refresh(const std::shared_ptr<const ClusterSnapshot>& snapshot) {
    if (snapshot->loadQueues.state == Freshness::State::kLoading) {
        showNotice({"waiting", "Reading the load queues…",
                    "Henge is asking the Coordinator what each Historical has to load and drop."});
        return;
    }
    const bool isEmbedded = sources().isEmbeddedShown();
    if (isEmbedded && snapshot->segments.size() == 0 && snapshot->queue->empty() && snapshot->activity->empty()) {
        showNotice(emptyNodeNotice(
            "Nothing has been queued yet",
            "Every load and drop passes through here, with its progress and the reason for any failure."));
        return;
    }
    firstFailure_ = firstFailureIn(*snapshot->queue);
    // A member's loads are the Coordinator's to repeat.
    retry_->setVisible(isEmbedded && firstFailure_ && !sources().isJoined());
    clear_->setVisible(isEmbedded && firstFailure_);
    const bool isDerived = !isEmbedded && !snapshot->queue->empty();
    queueCard_->setNote(countQueue(*snapshot).text() +
                        (isDerived ? ". Positions and what is under way are derived" : ""));
    queue_->setPlaceholder(snapshot->loadQueues.hasData()
                               ? snapshot->queue->empty() ? "Nothing waits to be loaded or dropped."
                                                          : "Putting the queues in order…"
                               : "The queues are not known. " + sentence(snapshot->loadQueues.problem));
    startReport(snapshot);

    std::vector<Activity> finished;
    std::ranges::copy_if(*snapshot->activity, std::back_inserter(finished),
                         [](const Activity& activity) { return activity.kind <= Activity::Kind::kFailed; });
    refreshChart(*snapshot, finished);
    finished_->setItems(std::move(finished));
    showContent();
}

void QueuesPage::forgetSource() {
    reportJob_.cancel();
    evidenceJob_.cancel();
    serversCard_->hide();
}

QueuesPage::Glance QueuesPage::glanceAt(Connection& connection, const ClusterSnapshot& snapshot) {
    Evidence evidence;
    Glance glance;
    for (size_t numKnown = SIZE_MAX; std::exchange(numKnown, evidence.size()) != evidence.size();) {
        Inquiry inquiry(snapshot, evidence, connection.clock());
        glance.report = reportQueues(inquiry);
        for (const Question& question : inquiry.wanted()) {
            const auto answer = connection.evidence().find(question, 0);
            if (answer) evidence[question] = answer;
            glance.wantsEvidence |=
                !answer || (!connection.pastMoment() && now() - answer->time > kBackgroundEvidenceAge);
        }
    }
    return glance;
}

void QueuesPage::startReport(const std::shared_ptr<const ClusterSnapshot>& snapshot) {
    const auto connection = sources().connection();
    const auto take = [this, connection](Glance glance) {
        showReport(std::move(glance.report));
        if (!glance.wantsEvidence || evidenceJob_.isRunning()) return;
        evidenceJob_.start(
            [connection](const std::stop_token& stop) {
                return investigate(*connection, kBackgroundEvidenceAge, stop, reportQueues);
            },
            [this](const Result<>&) { refreshSoon(); });
    };
    if (reportJob_.isRunning()) return;
    if (snapshot->queue->size() <= kMaxRankedAtOnce) return take(glanceAt(*connection, *snapshot));
    reportJob_.start([connection, snapshot](const std::stop_token&) { return glanceAt(*connection, *snapshot); }, take);
}

void QueuesPage::showReport(QueueReport report) {
    serversCard_->setVisible(!report.servers.empty());
    servers_->setHeightInRows(static_cast<int>(std::min<size_t>(report.servers.size(), 4)));
    servers_->setItems(std::move(report.servers));
    const int numRows = static_cast<int>(std::clamp<size_t>(report.entries.size(), 2, 6));
    queue_->setMinimumHeight((numRows + 1) * (fontMetrics().height() + 14));
    queue_->setItems(std::move(report.entries));
}

void QueuesPage::refreshChart(const ClusterSnapshot& snapshot, const std::vector<Activity>& finished) {
    ChartData data{.unit = Unit::kCount,
                   .series = {{"To load", Series::Style::kSteps}, {"To drop", Series::Style::kSteps}}};
    if (snapshot.loadQueues.hasData() && !snapshot.samples->empty()) {
        for (const LoadSample& sample : *snapshot.samples) {
            data.series[0].points.push_back({sample.time, static_cast<double>(sample.numToLoad)});
            data.series[1].points.push_back({sample.time, static_cast<double>(sample.numToDrop)});
        }
        data.span = spanUntilNow(snapshot.samples->front().time, sources().clock());
        // The list of activity is bounded, so it may begin later than the samples.
        const bool isWhole = snapshot.activity->empty() || snapshot.activity->front().serial <= 1;
        data.series.push_back(finishRateOf(
            finished, {isWhole ? snapshot.samples->front().time : snapshot.activity->front().time, data.span->end}));
    }
    chart_->setData(std::move(data));
}

void QueuesPage::refreshReason() {
    const QueueEntry* entry = queue_->selectedItem();
    if (!entry || !isFailing(*entry)) entry = firstFailure_ ? &*firstFailure_ : nullptr;
    segmentOfReason_ = entry ? entry->segment : std::nullopt;
    explain_->setVisible(segmentOfReason_ && !sources().isEmbeddedShown());
    if (entry) {
        const bool isQuoted = !entry->failure.empty() && !sources().isEmbeddedShown();
        const QString speaker = isQuoted ? toQt(entry->server.str() + " could not load " + entry->subject + ": ") : "";
        reason_->showMessage(entry->failure.empty() ? Tone::kWarning : Tone::kBad, speaker + failureText(*entry));
    } else {
        reason_->hide();
    }
}

}  // namespace henge
