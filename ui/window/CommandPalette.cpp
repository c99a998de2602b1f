#include "ui/window/CommandPalette.h"

#include <QCoreApplication>
#include <QKeyEvent>
#include <QLineEdit>
#include <QListWidget>
#include <QRegularExpression>
#include "ui/base/Commands.h"
#include "ui/base/Sources.h"
#include "ui/base/Wording.h"
#include "ui/widgets/Controls.h"

namespace henge {

namespace {

constexpr size_t kMostShown = 50;

}  // namespace

CommandPalette::CommandPalette(const PageContext& context, std::vector<Page*> pages, QWidget* parent)
    : QDialog(parent), context_(context), pages_(std::move(pages)), field_(new QLineEdit), list_(new QListWidget) {
    setObjectName("commandPalette");
    setWindowTitle("Go to");
    setAttribute(Qt::WA_DeleteOnClose);
    field_->setObjectName("paletteField");
    field_->setAccessibleName("Go to");
    field_->setPlaceholderText("A page, server, datasource, command, or a segment's id");
    field_->installEventFilter(this);
    list_->setObjectName("paletteList");
    list_->setFocusPolicy(Qt::NoFocus);
    list_->setTextElideMode(Qt::ElideMiddle);
    list_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    QVBoxLayout* column = makeColumn(8);
    column->setContentsMargins(kGap, kGap, kGap, kGap);
    column->addWidget(field_);
    column->addWidget(list_);
    setLayout(column);
    resize(fontMetrics().height() * 36, fontMetrics().height() * 24);
    connect(field_, &QLineEdit::textChanged, this, &CommandPalette::refill);
    connect(field_, &QLineEdit::returnPressed, this, &CommandPalette::runCurrent);
    connect(list_, &QListWidget::itemClicked, this, &CommandPalette::runCurrent);
    refill();
}

bool CommandPalette::eventFilter(QObject* watched, QEvent* event) {
    const int key = event->type() == QEvent::KeyPress ? static_cast<QKeyEvent*>(event)->key() : 0;
    if (key != Qt::Key_Up && key != Qt::Key_Down && key != Qt::Key_PageUp && key != Qt::Key_PageDown)
        return QDialog::eventFilter(watched, event);
    QCoreApplication::sendEvent(list_, event);
    return true;
}

std::vector<CommandPalette::Entry> CommandPalette::segmentEntries(const QString& typed) const {
    // An id is often copied from JSON or a log, with what stood around it.
    static const QRegularExpression kWrapping(R"(^[\s"'\[]+|[\s"'\],]+$)");
    const std::vector<SegmentId> readings = readingsOfSegmentId(unbroken(typed).remove(kWrapping).toStdString());
    if (readings.empty()) return {};
    const auto snapshot = context_.sources.snapshot();
    const auto known =
        std::ranges::find_if(readings, [&](const SegmentId& id) { return snapshot->segments.find(id) != nullptr; });
    const SegmentId& id = known == readings.end() ? readings.front() : *known;
    Commands* commands = &context_.commands;
    std::vector<Entry> entries{
        {toQt(id.str()), "Explain", "explain", [=] { emit commands->explanationWanted(id, false); }}};
    if (known != readings.end())
        entries.push_back({toQt(id.str()), "Details", "segments", [=] { emit commands->detailsWanted(id); }});
    return entries;
}

std::vector<CommandPalette::Entry> CommandPalette::namedEntries() const {
    Commands* commands = &context_.commands;
    std::vector<Entry> entries;
    for (const Page* page : pages_) {
        const QString name = page->objectName();
        entries.push_back({page->windowTitle(), "Page", name, [=] { emit commands->pageWanted(name); }});
    }
    const auto snapshot = context_.sources.snapshot();
    for (const DataSourceSummary& summary : snapshot->dataSources) {
        const Name name = summary.name;
        entries.push_back(
            {toQt(name.str()), "Its segments", "segments", [=] { emit commands->dataSourceWanted(name); }});
        entries.push_back(
            {toQt(name.str()), "Explain", "explain", [=] { emit commands->rangeExplanationWanted(name); }});
        if (!snapshot->isStandalone)
            entries.push_back({toQt(name.str()), "Its rules", "rules", [=] { emit commands->rulesWanted(name); }});
    }
    for (const ServerState& server : snapshot->servers) {
        entries.push_back({toQt(server.name.str()), toQt(roleName(server.role)), "servers",
                           [commands, subject = ServerRef{server.name, server.role}] {
                               emit commands->pageWanted("servers");
                               emit commands->detailsWanted(subject);
                           }});
    }
    if (Sources* sources = &context_.sources; sources->isPast() && !sources->isRecordingShown())
        entries.push_back({"Back to now", "Command", "events", [sources] { sources->showPresent(); }});
    for (QAction* action : {commands->connectToCluster, commands->showEmbedded, commands->loadSample,
                            commands->loadFiles, commands->loadFolder, commands->openRecording, commands->showActionLog,
                            commands->showLocalTime, commands->darkTheme, commands->resetLayout}) {
        if (action->isEnabled())
            entries.push_back({action->text(), "Command", action->data().toString(), [action] { action->trigger(); }});
    }
    return entries;
}

void CommandPalette::refill() {
    const QString typed = field_->text().trimmed();
    shown_ = segmentEntries(typed);
    if (shown_.empty()) {
        const QStringList words = typed.split(' ', Qt::SkipEmptyParts);
        for (Entry& entry : namedEntries()) {
            const QString text = entry.text + ' ' + entry.kind;
            if (std::ranges::all_of(words,
                                    [&](const QString& word) { return text.contains(word, Qt::CaseInsensitive); }))
                shown_.push_back(std::move(entry));
        }
        std::ranges::stable_sort(shown_, {}, [&](const Entry& entry) {
            return entry.text.compare(typed, Qt::CaseInsensitive) == 0 ? 0
                   : entry.text.startsWith(typed, Qt::CaseInsensitive) ? 1
                                                                       : 2;
        });
        shown_.resize(std::min(shown_.size(), kMostShown));
    }
    list_->clear();
    for (const Entry& entry : shown_)
        list_->addItem(new QListWidgetItem(themedIcon(entry.iconName), entry.text + "  ·  " + entry.kind));
    if (shown_.empty()) {
        list_->addItem("Nothing has that name. Try fewer letters.");
        list_->item(0)->setFlags(Qt::NoItemFlags);
    }
    list_->setCurrentRow(shown_.empty() ? -1 : 0);
}

void CommandPalette::runCurrent() {
    const int row = list_->currentRow();
    if (row < 0 || row >= std::ssize(shown_)) return;
    const auto run = shown_[row].run;
    accept();
    run();
}

}  // namespace henge
