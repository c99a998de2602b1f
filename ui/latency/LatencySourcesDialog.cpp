#include "ui/latency/LatencySourcesDialog.h"

#include <QApplication>
#include <QClipboard>
#include <QComboBox>
#include <QFileDialog>
#include <QFontDatabase>
#include <QLineEdit>
#include <QPlainTextEdit>
#include "core/operations/metrics/LatencyWords.h"
#include "ui/base/Wording.h"
#include "ui/widgets/Card.h"

namespace henge {

namespace {

struct FeedHelp {
    const char* example;
    const char* text;
};

/// By feed.
constexpr std::array<FeedHelp, kNumLatencyFeeds> kHelp{{
    {kDefaultReceiverAddress,
     "Henge listens on this address, without authentication, whenever it is connected to this cluster. Only this "
     "machine reaches 127.0.0.1, so give an address that Druid's servers reach, or forward the port. Then add the "
     "lines below to their common.runtime.properties, and restart them."},
    {"/var/log/druid/requests",
     "A log that druid.request.logging.type=file writes, or a folder of them, plain or gzipped. Henge follows them as "
     "they grow. Keep each server's logs in a folder with its name. Logs have each query's text, but no cache hits."},
    {"http://broker:9091/metrics",
     "The port of Druid's prometheus-emitter on one server, or a Pushgateway with all of them. Henge counts from its "
     "second scrape on, and estimates percentiles from the histogram's buckets. There are no single queries."},
}};

Cell stateCell(const LatencySourceStatus& status) {
    if (!status.isSettled) return textCell("Reading…", Tone::kMuted);
    if (status.problem.empty()) return textCell(status.progress, Tone::kGood);
    return status.isWorking ? textCell(status.progress + ". " + status.problem, Tone::kWarning)
                            : textCell(status.problem, Tone::kBad);
}

ListTable<LatencySourceStatus>* makeSourceTable() {
    using enum TableColumn::Kind;
    using Status = LatencySourceStatus;
    return new ListTable<Status>(
        "latencySourceTable",
        {.columns = {{"Kind", kText, [](const Status& status) { return textCell(titleOf(status.source.feed)); }},
                     {"Where", kWideId, [](const Status& status) { return textCell(status.source.place); }},
                     {"State", kWideProse, stateCell}},
         .keyOf = [](const Status& status) { return status.source.place; }});
}

}  // namespace

LatencySourcesDialog::LatencySourcesDialog(std::shared_ptr<LatencyHub> hub, LatencyFeed feed, QWidget* parent)
    : QDialog(parent),
      hub_(std::move(hub)),
      table_(makeSourceTable()),
      feed_(makePicker("Kind of source", 14)),
      place_(new QLineEdit),
      present_(new QLineEdit),
      settings_(new QPlainTextEdit),
      emitterPart_(makeEmitterPart()) {
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle("Sources of query times");
    table_->setPlaceholder("None yet.");
    table_->setHeightInRows(3);
    auto* card = new Card(windowTitle(), table_);
    card->setNote(toQt(hub_->cluster()));
    QPushButton* remove = makeButton("Remove", "close", "quiet");
    remove->setEnabled(false);
    card->addTool(remove);
    for (const LatencyFeed each : kLatencyFeeds) feed_->addItem(toQt(titleOf(each)));
    feed_->setCurrentIndex(static_cast<int>(feed));
    place_->setAccessibleName("Where");
    QHBoxLayout* form = makeRow();
    for (QWidget* part : std::initializer_list<QWidget*>{feed_, place_, file_, folder_, add_})
        form->addWidget(part, part == place_ ? 1 : 0);
    QPushButton* close = makeButton("Close");

    QVBoxLayout* column = makeColumn();
    setLayout(column);
    column->setContentsMargins(22, 20, 22, 18);
    column->setSizeConstraint(QLayout::SetFixedSize);
    for (QWidget* wide : std::initializer_list<QWidget*>{card, hint_, fault_})
        wide->setFixedWidth(fontMetrics().height() * 44);
    column->addWidget(card);
    column->addLayout(form);
    column->addWidget(fault_);
    column->addWidget(hint_);
    column->addWidget(emitterPart_);
    column->addWidget(close, 0, Qt::AlignRight);
    add_->setDefault(true);

    connect(table_, &DataTable::selectionRenewed, this, [=, this] { remove->setEnabled(table_->numSelected() == 1); });
    connect(remove, &QPushButton::clicked, this, [this] {
        if (const LatencySourceStatus* status = table_->selectedItem()) hub_->remove(status->source);
        showStatuses();
    });
    connect(feed_, &QComboBox::currentIndexChanged, this, &LatencySourcesDialog::showFeed);
    connect(place_, &QLineEdit::textChanged, this, &LatencySourcesDialog::showSettings);
    connect(present_, &QLineEdit::textChanged, this, &LatencySourcesDialog::showSettings);
    connect(file_, &QPushButton::clicked, this, [this] { browse(false); });
    connect(folder_, &QPushButton::clicked, this, [this] { browse(true); });
    connect(add_, &QPushButton::clicked, this, &LatencySourcesDialog::addTyped);
    connect(close, &QPushButton::clicked, this, &QDialog::accept);
    showFeed();
    showStatuses();
    place_->setFocus();
    startTimer(250);
}

QWidget* LatencySourcesDialog::makeEmitterPart() {
    present_->setAccessibleName("Present emitter");
    present_->setPlaceholderText("logging, prometheus, noop, or the list that it composes");
    settings_->setObjectName("emitterSettings");
    settings_->setReadOnly(true);
    settings_->setLineWrapMode(QPlainTextEdit::NoWrap);
    settings_->setFont(QFontDatabase::systemFont(QFontDatabase::FixedFont));
    settings_->setFixedHeight(fontMetrics().lineSpacing() * 8);
    QPushButton* copy = makeButton("Copy the lines", "copy");
    connect(copy, &QPushButton::clicked, this,
            [this] { QApplication::clipboard()->setText(settings_->toPlainText()); });
    QHBoxLayout* row = makeRow();
    row->addWidget(makeLabel("Keep the present druid.emitter", "strong"));
    row->addWidget(present_, 1);
    row->addWidget(copy);
    QVBoxLayout* column = makeColumn(8);
    column->addLayout(row);
    column->addWidget(new Card({}, settings_));
    return wrapLayout(column);
}

LatencyFeed LatencySourcesDialog::chosenFeed() const { return kLatencyFeeds.at(feed_->currentIndex()); }

void LatencySourcesDialog::showFeed() {
    const bool isEmitter = chosenFeed() == LatencyFeed::kEmitter;
    const FeedHelp& help = kHelp.at(feed_->currentIndex());
    const auto receiver = std::ranges::find(hub_->sources(), LatencyFeed::kEmitter, &LatencySource::feed);
    place_->setPlaceholderText(help.example);
    place_->setText(!isEmitter ? "" : receiver == hub_->sources().end() ? help.example : toQt(receiver->place));
    hint_->setText(help.text);
    add_->setText(isEmitter ? "Listen" : "Add");
    emitterPart_->setVisible(isEmitter);
    for (QWidget* button : {file_, folder_}) button->setVisible(chosenFeed() == LatencyFeed::kRequestLog);
    showSettings();
}

void LatencySourcesDialog::showSettings() {
    fault_->hide();
    const Result<LatencySource> receiver = parseLatencySource(LatencyFeed::kEmitter, place_->text().toStdString());
    settings_->setPlainText(receiver ? toQt(emitterSettingsFor(*receiver, present_->text().toStdString())) : "");
}

void LatencySourcesDialog::showStatuses() {
    if (std::vector statuses = hub_->statuses(); statuses != shown_) table_->setItems(shown_ = std::move(statuses));
}

void LatencySourcesDialog::browse(bool isForFolder) {
    auto* chooser = new QFileDialog(this, isForFolder ? "A folder of request logs" : "Request logs");
    chooser->setAttribute(Qt::WA_DeleteOnClose);
    chooser->setFileMode(isForFolder ? QFileDialog::Directory : QFileDialog::ExistingFiles);
    connect(chooser, &QFileDialog::filesSelected, this, [this](const QStringList& paths) {
        for (const QString& path : paths) {
            place_->setText(path);
            addTyped();
        }
    });
    chooser->open();
}

void LatencySourcesDialog::addTyped() {
    const Result<LatencySource> source = parseLatencySource(chosenFeed(), place_->text().toStdString());
    if (!source) return fault_->showMessage(Tone::kBad, toQt(source.error().message));
    hub_->add(*source);
    if (source->feed != LatencyFeed::kEmitter) place_->clear();
    showStatuses();
}

}  // namespace henge
