#include "ui/actions/LogDialog.h"

#include <array>
#include "core/base/Text.h"
#include "core/base/Units.h"
#include "ui/base/ShownZone.h"
#include "ui/base/Wording.h"

namespace henge {

namespace {

Cell stateCell(const LogEntry& entry) {
    constexpr std::array<std::pair<const char*, Tone>, 6> kStates{{{"Done", Tone::kGood},
                                                                   {"Partly done", Tone::kWarning},
                                                                   {"Failed", Tone::kBad},
                                                                   {"Unknown", Tone::kWarning},
                                                                   {"Running", Tone::kBusy},
                                                                   {"Interrupted", Tone::kWarning}}};
    const auto& [text, tone] = kStates[static_cast<size_t>(entry.state)];
    return textCell(text, tone);
}

Cell timeCell(const LogEntry& entry) {
    return entry.time == 0 ? blankCell()
                           : textCell(formatBriefTime(shownZone().toLocal(entry.time - entry.time % kSecond)));
}

ListTable<LogEntry>::Shape logShape() {
    using enum TableColumn::Kind;
    return {
        .columns = {{"No.", kNumber, [](const LogEntry& entry) { return countCell(entry.number); }},
                    {"Time", kClock, timeCell},
                    {"Action", kWideProse, [](const LogEntry& entry) { return textCell(entry.title); }},
                    {"Cluster", kText, [](const LogEntry& entry) { return textCell(shortened(entry.cluster, 32)); }},
                    {"State", kText, stateCell},
                    {"Undo", kText, [](const LogEntry& entry) { return textCell(entry.undoNote(), Tone::kMuted); }}},
        .keyOf = [](const LogEntry& entry) { return std::to_string(entry.number); },
        .isLastFirst = true};
}

}  // namespace

LogDialog::LogDialog(const ActionLog& log, std::shared_ptr<ActionPath> path, QWidget* parent)
    : QDialog(parent), path_(std::move(path)), table_(new ListTable<LogEntry>("actionLog", logShape())) {
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle("Action log");
    QPushButton* close = makeButton("Close");
    close->setDefault(true);
    QHBoxLayout* buttons = makeRow();
    buttons->addWidget(undo_);
    buttons->addStretch();
    buttons->addWidget(close);
    QWidget* card = wrapLayout(makeColumn());
    card->setObjectName("card");
    card->layout()->setContentsMargins(3, 3, 3, 3);
    card->layout()->addWidget(table_);
    details_->setTextInteractionFlags(Qt::TextSelectableByMouse);
    details_->setAlignment(Qt::AlignTop);
    details_->setMinimumHeight(4 * fontMetrics().height());

    QVBoxLayout* column = makeColumn();
    setLayout(column);
    column->setContentsMargins(22, 20, 22, 18);
    column->addWidget(makeLabel("Action log", "heading"));
    column->addWidget(card, 1);
    column->addWidget(details_);
    column->addLayout(buttons);
    resize((QSize(58, 30) * fontMetrics().height()).boundedTo(parent->size() - QSize(80, 100)));

    connect(close, &QPushButton::clicked, this, &QDialog::reject);
    connect(table_, &DataTable::selectionRenewed, this, &LogDialog::showSelection);
    connect(undo_, &QPushButton::clicked, this, [this] {
        const int64_t number = table_->selectedItem()->number;
        accept();
        emit undoWanted(number);
    });
    table_->setPlaceholder("Reading the log…");
    table_->setFocus();
    job_.start(
        [log](const std::stop_token&) { return attempt([&] { return log.entries(); }); },
        [this](Result<std::vector<LogEntry>> entries) {
            table_->setPlaceholder(entries ? "No action has been logged yet." : sentence(entries.error().message));
            if (entries) table_->setItems(std::move(*entries));
            table_->selectRow(0);
        });
    showSelection();
}

void LogDialog::showSelection() {
    const LogEntry* entry = table_->selectedItem();
    const std::string obstacle = !entry ? "" : path_ ? path_->obstacleToUndo(*entry) : "There is no connection.";
    undo_->setEnabled(entry && obstacle.empty());
    if (!entry)
        return details_->setText(
            "What is changed from this window or with hengectl is logged here. Select an action to undo it.");
    QStringList lines{toQt(shortened(entry->outcome, 400))};
    if (!entry->author.empty())
        lines << toQt("By " + entry->author +
                      (entry->comment.empty() ? "." : ": " + shortened(printable(entry->comment), 200)));
    if (!obstacle.empty()) lines << toQt("It cannot be undone. " + obstacle);
    details_->setText(lines.join('\n'));
}

}  // namespace henge
