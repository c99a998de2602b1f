#include "ui/events/EventsPage.h"

#include <QComboBox>
#include <QHeaderView>
#include <QLineEdit>
#include "core/base/Units.h"
#include "core/operations/history/Replay.h"
#include "ui/base/Sources.h"
#include "ui/base/Wording.h"
#include "ui/events/RecordingDialogs.h"

namespace henge {

EventsPage::EventsPage(const PageContext& context)
    : Page(context, "events", "Events", "Loads, drops and other changes"),
      words_(makeFilterField(this, "Filter the events")),
      group_(makePicker("eventGroup", 17)),
      scrubber_(new Scrubber(context.sources)) {
    words_->setAccessibleName("Filter the events");
    group_->addItems(QStringList("All events") + eventGroupNames());
    QPushButton* saveButton = makeButton("Save…", "file");
    saveButton->setToolTip("Save the whole history as a recording, which holds no credentials");
    tools().addWidget(words_);
    tools().addWidget(group_);
    tools().addWidget(saveButton);

    QPushButton* dismiss = makeButton("Dismiss", {}, "chip");
    message_->addTool(dismiss);
    chartCard_->body().addWidget(scrubber_);
    showMoment_->setToolTip("Show every page as it was just after the selected event (Enter)");
    showMoment_->setEnabled(false);
    tableCard_->addTool(showMoment_);
    content().addWidget(message_);
    content().addWidget(chartCard_, 2);
    content().addWidget(tableCard_, 3);
    setMainWidget(table_);
    table_->setProperty("isClearedByPage", true);

    connect(dismiss, &QPushButton::clicked, message_, &QWidget::hide);
    connect(words_, &QLineEdit::textChanged, this, &EventsPage::startSearch);
    connect(group_, &QComboBox::currentIndexChanged, this, &EventsPage::startSearch);
    connect(saveButton, &QPushButton::clicked, this,
            [this] { askWhereToSaveRecording(this, [this](const Path& target) { save(target); }); });
    connect(table_, &DataTable::selectionRenewed, this,
            [this] { showMoment_->setEnabled(table_->numSelected() == 1); });
    connect(&table_->rows(), &TableModel::rearranged, this, &EventsPage::scrollToMoment);
    connect(table_, &DataTable::activated, this, &EventsPage::showSelectedMoment);
    connect(showMoment_, &QPushButton::clicked, this, &EventsPage::showSelectedMoment);
}

JournalFilter EventsPage::wantedFilter() const {
    JournalFilter filter{words_->text().toStdString()};
    if (group_->currentIndex() > 0) filter.group = static_cast<EventGroup>(group_->currentIndex() - 1);
    if (sources().isPast()) filter.around = sources().clock();
    return filter;
}

void EventsPage::refresh(const std::shared_ptr<const ClusterSnapshot>& /*snapshot*/) {
    const bool isDue = (!search_ && !problem_) || sinceSearch_.elapsedMillis() >= kSecond / 2.0;
    if (wantedFilter() != searchedFor_ || (isDue && !searchJob_.isRunning())) startSearch();
    if (problem_) {
        showNotice({"bad", "The history cannot be used", sentence(problem_->message), {}, Tone::kBad});
    } else if (search_) {
        showContent();
    } else {
        showNotice({"waiting", "Reading the history…", "Loads, drops and other changes will show here."});
    }
}

void EventsPage::forgetSource() {
    // Another moment of the same history keeps its events.
    if (std::exchange(historySerial_, sources().historySerial()) == historySerial_) return;
    table_->rows().clear();
    searchJob_.cancel();
    search_.reset();
    problem_.reset();
    message_->hide();
}

void EventsPage::startSearch() {
    searchedFor_ = wantedFilter();
    searchJob_.start(
        [history = sources().historyFile(), before = search_, filter = searchedFor_](const std::stop_token& stop) {
            auto search =
                std::make_shared<JournalSearch>(before && before->filter == filter ? *before : JournalSearch{filter});
            return history().and_then([&](const Path& file) { return search->update(file, stop); }).map([&] {
                return search;
            });
        },
        [this](const Result<std::shared_ptr<JournalSearch>>& search) {
            sinceSearch_ = {};
            const bool wasShown = search_ && !problem_;
            problem_ = search ? std::nullopt : std::optional(search.error());
            search_ = search.value_or(nullptr);
            if (search_) showSearch();
            if (!wasShown || problem_) refreshSoon();
        });
}

void EventsPage::showSearch() {
    const JournalSearch& search = *search_;
    if (!search.watchedTimes.empty())
        scrubber_->setSpan({search.watchedTimes.front().start, search.watchedTimes.back().end});
    chart_->setPlaceholder("No event matches.");
    chart_->setData(eventChartOf(search));
    chartCard_->setNote(toQt(
        fmt::format("Events in each {}  ·  {} on disk", formatAge(search.bucketLength), formatBytes(search.numBytes))));

    table_->setPlaceholder("No event matches the filter.");
    table_->setItems(std::vector(search.listed.begin(), search.listed.end()));
    std::string note = countOf(search.numEntries, "event");
    if (search.numMatches < search.numEntries) note = formatCount(search.numMatches) + " of " + note;
    if (std::ssize(search.listed) < search.numMatches) {
        note += fmt::format(search.filter.around
                                ? fmt::runtime("; the {} around this moment are listed")
                                : fmt::runtime("; the latest {} are listed, and the slider reaches the others"),
                            formatCount(std::ssize(search.listed)));
    }
    tableCard_->setNote(toQt(note));
}

void EventsPage::scrollToMoment() {
    if (!search_ || table_->rows().rowCount() != std::ssize(search_->listed)) return;
    const std::optional<Millis> moment = search_->filter.around;
    if (std::exchange(scrolledTo_, moment) == moment || table_->horizontalHeader()->sortIndicatorSection() >= 0) return;
    // The newest is first, so this counts the rows above the last event that had happened.
    const auto numLater = std::ranges::count_if(
        search_->listed, [&](const JournalEntry& entry) { return moment && entry.recordedAt > *moment; });
    const JournalEntry* chosen = table_->selectedItem();
    if (chosen && chosen->recordedAt == moment) return;
    const int row = std::min(static_cast<int>(numLater), table_->rows().rowCount() - 1);
    moment ? table_->selectRow(row) : table_->clearSelection();
    table_->scrollTo(table_->rows().index(row, 0), QAbstractItemView::PositionAtCenter);
}

void EventsPage::showSelectedMoment() {
    if (const JournalEntry* entry = table_->selectedItem()) sources().showMoment(entry->recordedAt);
}

void EventsPage::save(const Path& target) {
    const QString name = breakable(toQt(target.string()));
    message_->showMessage(Tone::kBusy, "Saving " + name + "…");
    saveJob_.start(
        [history = sources().historyFile(), target](const std::stop_token&) {
            return history().and_then([&](const Path& file) { return saveRecording(file, target); });
        },
        [this, name](const Result<>& saved) {
            message_->showMessage(saved ? Tone::kGood : Tone::kBad,
                                  saved ? "Saved the recording " + name + "."
                                        : "It could not be saved. " + sentence(saved.error().message));
        });
}

}  // namespace henge
