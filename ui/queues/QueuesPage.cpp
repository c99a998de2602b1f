#include "ui/queues/QueuesPage.h"

#include "core/base/Units.h"
#include "ui/base/Commands.h"
#include "ui/base/Sources.h"
#include "ui/base/Wording.h"
#include "ui/models/ClusterCells.h"
#include "ui/widgets/ActivityTable.h"

namespace henge {

namespace {

bool hasFailed(const QueueEntry& entry) { return entry.stage == QueueEntry::Stage::kFailed; }

Cell progressCell(const QueueEntry& entry) {
    if (hasFailed(entry)) return textCell(entry.failure, Tone::kMuted);
    if (!entry.progress) return blankCell("The server does not tell");
    return {.text = percentText(*entry.progress), .number = entry.progress, .bar = entry.progress};
}

Cell ageCell(const QueueEntry& entry) {
    return {.text = toQt(formatAge(now() - entry.firstSeenAt)),
            .number = -entry.firstSeenAt,
            .toolTip = "First seen at " + toQt(formatTime(entry.firstSeenAt))};
}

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

ListTable<QueueEntry>* makeQueueTable() {
    using enum TableColumn::Kind;
    return new ListTable<QueueEntry>(
        "queueTable",
        {.columns = {{"State", kText, queueStageCell},
                     {"Segment", kWideId,
                      [](const QueueEntry& entry) { return subjectCell(entry.segment, entry.subject); }},
                     {"Progress", kWideProse, progressCell},
                     {"Size", kNumber, [](const QueueEntry& entry) { return bytesCell(entry.numBytes); }},
                     {"Age", kNumber, ageCell},
                     {"Server", kText, [](const QueueEntry& entry) { return serversCell({entry.server}); }}},
         .keyOf =
             [](const QueueEntry& entry) {
                 return entry.server.str() + std::string(actionName(entry.action)) + entry.subject;
             },
         .subjectOf = [](const QueueEntry& entry) { return entry.segment ? Subject(*entry.segment) : Subject(); }});
}

}  // namespace

QueuesPage::QueuesPage(const PageContext& context)
    : Page(context, "queues", "Queues", "The load queues"),
      queue_(makeQueueTable()),
      queueCard_(new Card("In the queues", queue_)),
      finished_(makeActivityTable("finishedTable")) {
    queue_->setSpareColumns({"Size", "Age", "Server"});
    tools().addWidget(retry_);
    tools().addWidget(clear_);
    chart_->setPlaceholder("The queues' length will show here as it changes.");
    auto* chartCard = new Card("Loads and drops", chart_);
    chartCard->setNote("Segments, over time in UTC");
    queueCard_->body().addWidget(reason_);
    QVBoxLayout* column = makeColumn();
    for (Card* card : {chartCard, queueCard_, new Card("Recently finished", finished_)}) column->addWidget(card, 1);
    for (QWidget* part : std::initializer_list<QWidget*>{chart_, queue_, finished_})
        part->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Ignored);
    content().addWidget(makeScrolling(wrapLayout(column)));

    connect(queue_, &DataTable::subjectChosen, &commands(), &Commands::detailsWanted);
    connect(finished_, &DataTable::subjectChosen, &commands(), &Commands::detailsWanted);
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
        showNotice({"queues", "Nothing has been queued yet",
                    "Every load and drop passes through here, with its progress and the reason for any failure.",
                    loadActions()});
        return;
    }
    const auto failure = std::ranges::find_if(*snapshot->queue, hasFailed);
    firstFailure_ = failure == snapshot->queue->end() ? std::nullopt : std::optional(*failure);
    retry_->setVisible(isEmbedded && firstFailure_);
    clear_->setVisible(isEmbedded && firstFailure_);
    queueCard_->setNote(countQueue(*snapshot).text());
    queue_->setPlaceholder(snapshot->loadQueues.hasData()
                               ? "Nothing waits to be loaded or dropped."
                               : "The queues are not known. " + sentence(snapshot->loadQueues.problem));
    queue_->setItems(snapshot->queue);

    std::vector<Activity> finished;
    std::ranges::copy_if(*snapshot->activity, std::back_inserter(finished),
                         [](const Activity& activity) { return activity.kind <= Activity::Kind::kFailed; });
    refreshChart(*snapshot, finished);
    finished_->setItems(std::move(finished));
    showContent();
}

void QueuesPage::refreshChart(const ClusterSnapshot& snapshot, const std::vector<Activity>& finished) {
    ChartData data{.unit = Unit::kCount,
                   .series = {{"To load", Series::Style::kSteps}, {"To drop", Series::Style::kSteps}}};
    if (snapshot.loadQueues.hasData() && !snapshot.samples->empty()) {
        for (const LoadSample& sample : *snapshot.samples) {
            data.series[0].points.push_back({sample.time, static_cast<double>(sample.numToLoad)});
            data.series[1].points.push_back({sample.time, static_cast<double>(sample.numToDrop)});
        }
        data.span = spanUntilNow(snapshot.samples->front().time);
        // The list of activity is bounded, so it may begin later than the samples.
        const bool isWhole = snapshot.activity->empty() || snapshot.activity->front().serial <= 1;
        data.series.push_back(finishRateOf(
            finished, {isWhole ? snapshot.samples->front().time : snapshot.activity->front().time, data.span->end}));
    }
    chart_->setData(std::move(data));
}

void QueuesPage::refreshReason() {
    const QueueEntry* entry = queue_->selectedItem();
    if (!entry || !hasFailed(*entry)) entry = firstFailure_ ? &*firstFailure_ : nullptr;
    if (entry) {
        reason_->showMessage(Tone::kBad, sentence(entry->failure));
    } else {
        reason_->hide();
    }
}

}  // namespace henge
