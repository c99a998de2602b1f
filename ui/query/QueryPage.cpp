#include "ui/query/QueryPage.h"

#include <QComboBox>
#include <QShortcut>
#include <QSplitter>

#include "core/base/Text.h"
#include "core/operations/workbench/ReplicaComparison.h"
#include "ui/base/Commands.h"
#include "ui/base/Sources.h"
#include "ui/base/Wording.h"
#include "ui/query/CodeEditor.h"
#include "ui/query/HistoryDialog.h"
#include "ui/query/QueryEditor.h"
#include "ui/query/ResultView.h"
#include "ui/query/StarterQueries.h"
#include "ui/widgets/Banner.h"
#include "ui/widgets/Card.h"
#include "ui/widgets/FlowLayout.h"

namespace henge {

namespace {

constexpr const char* kEveryReplica = "Every replica";

}  // namespace

QueryPage::QueryPage(const PageContext& context)
    : Page(context, "query", "Query", "The query editor"),
      dataSource_(makePicker("Datasource of the starter queries", 8)),
      target_(makePicker("Server to ask", 18)),
      run_(makeButton("Run", "run", "primary")),
      cancel_(makeButton("Cancel", "stop")),
      editor_(new QueryEditor),
      fault_(new Banner("starterFault")),
      result_(new ResultView(context.commands)),
      starterType_(kStarterTypes.front()) {
    layOut();
    showInvitation();
    refreshButtons();

    connect(run_, &QPushButton::clicked, this, &QueryPage::runAndRemember);
    connect(cancel_, &QPushButton::clicked, this, &QueryPage::cancel);
    connect(dataSource_, &QComboBox::activated, this, [this] { writeStarter(starterType_, false); });
    connect(target_, &QComboBox::currentIndexChanged, this, [this] {
        if (isEveryReplicaChosen()) commands().repeatQuery->setChecked(false);
        commands().repeatQuery->setEnabled(!isEveryReplicaChosen());
    });
    connect(result_, &ResultView::exportFailed, &sources(), &Sources::faultOccurred);
    connect(&commands(), &Commands::queryWanted, this, &QueryPage::reopen);
    (new QShortcut({}, this, this, &QueryPage::runAndRemember))
        ->setKeys({QKeySequence("Ctrl+Return"), QKeySequence("Ctrl+Enter")});

    QAction* repeat = commands().repeatQuery;
    connect(repeat, &QAction::toggled, this, [this](bool isOn) {
        isOn ? repeatTimer_.start(kSecond) : repeatTimer_.stop();
        if (isOn && !lastAnswered_) run();
        refreshButtons();
    });
    connect(&repeatTimer_, &QTimer::timeout, this, [this] {
        if (lastAnswered_ && !queryJob_.isRunning()) send(*lastAnswered_);
    });
}

QWidget* QueryPage::makeStarterRow() {
    auto* row = new FlowLayout;
    row->setSpacing(6);
    for (const std::string_view type : kStarterTypes) {
        QPushButton* button = makeButton(toQt(type), {}, "chip");
        button->setToolTip("Replace the query with a new one of this type. Ctrl+Z brings the old one back.");
        connect(button, &QPushButton::clicked, this, [this, type] { writeStarter(type, true); });
        row->addWidget(button);
        if (type == "SQL") sqlStarter_ = button;
    }
    QPushButton* past = makeButton("History…", {}, "chip");
    past->setShortcut(QKeySequence("Ctrl+H"));
    past->setToolTip("The queries that you have run (Ctrl+H)");
    connect(past, &QPushButton::clicked, this, [this] {
        (new HistoryDialog(history(), [this](const QString& text) { reopen(text, {}); }, this))->open();
    });
    row->addWidget(past);
    QWidget* wrapped = wrapLayout(row);
    wrapped->setContentsMargins(10, 6, 6, 2);
    return wrapped;
}

void QueryPage::layOut() {
    target_->setObjectName("queryTarget");
    run_->setToolTip("Ctrl+Enter");
    cancel_->setToolTip("Esc");
    cancel_->setShortcut(Qt::Key_Escape);
    for (QWidget* tool : std::initializer_list<QWidget*>{new Switch(commands().repeatQuery), target_, cancel_, run_})
        tools().addWidget(tool);

    auto* editorCard = new Card("Start from");
    editorCard->addTool(dataSource_);
    dataSource_->setMinimumWidth(fontMetrics().height() * 10);
    editorCard->body().addWidget(makeStarterRow());
    editorCard->body().addWidget(editor_, 1);
    editor_->code().setPlaceholderText("A native Druid query as JSON, or SQL for a Broker");

    auto* splitter = new QSplitter;
    splitter->setObjectName("querySplitter");
    splitter->setHandleWidth(kGap);
    splitter->setChildrenCollapsible(false);
    splitter->addWidget(editorCard);
    splitter->addWidget(result_);
    splitter->setSizes({4200, 5800});
    content().addWidget(fault_);
    content().addWidget(splitter, 1);
    setMainWidget(editor_);
}

void QueryPage::refresh(const std::shared_ptr<const ClusterSnapshot>& snapshot) {
    if (sources().isPast())
        return showNotice({"query", "The past cannot be queried",
                           "A history knows segments and servers, but holds none of their rows."});
    refreshTargets();
    refreshDataSources(*snapshot);
    const bool hasSomethingToAsk = !dataSources_.empty() || editor_->text() != starterText_;
    if (targets_.empty()) {
        showNotice({"query", "No server can answer a query",
                    "This cluster has no Broker and no Historical. The editor opens once one starts."});
    } else if (hasSomethingToAsk || (!sources().isEmbeddedShown() && snapshot->isSettled())) {
        showContent();
    } else if (sources().isEmbeddedShown()) {
        showNotice(
            emptyNodeNotice("Nothing to query yet", "Load some segments, and Henge writes a first query for you."));
    } else {
        showNotice(
            {"waiting", "Looking for datasources…", "Henge writes a first query for you once it has found one."});
    }
}

void QueryPage::forgetSource() {
    starterJob_.cancel();
    cancel();
    lastAnswered_.reset();
    dataSources_.clear();
    dataSource_->clear();
    if (editor_->text() == starterText_) editor_->code().clear();
    starterText_.clear();
    starterType_ = kStarterTypes.front();
    starterSpan_ = {};
    fault_->hide();
    showInvitation();
}

void QueryPage::refreshDataSources(const ClusterSnapshot& snapshot) {
    std::vector<Name> names;
    const DataSourceSummary* chosen = nullptr;
    const DataSourceSummary* largest = nullptr;
    for (const DataSourceSummary& dataSource : snapshot.dataSources) {
        if (dataSource.copies.numSegments == 0) continue;
        names.push_back(dataSource.name);
        if (toQt(dataSource.name.str()) == dataSource_->currentText()) chosen = &dataSource;
        if (!largest || dataSource.segments.numBytes > largest->segments.numBytes) largest = &dataSource;
    }
    if (std::exchange(dataSources_, names) != names) {
        // Until the user has shown an interest, the largest makes the best start.
        if (!chosen || (!lastAnswered_ && sources().isWritingSample())) chosen = largest;
        dataSource_->clear();
        for (const Name name : names) dataSource_->addItem(toQt(name.str()));
        if (chosen) dataSource_->setCurrentText(toQt(chosen->name.str()));
        starterSpan_ = {};
    }
    dataSource_->setEnabled(chosen != nullptr);
    if (chosen && chosen->span != starterSpan_ && !starterJob_.isRunning()) writeStarter(starterType_, false);
}

void QueryPage::refreshTargets() {
    std::vector<QueryTarget> targets = sources().connection()->queryTargets();
    if (targets == targets_) return;
    targets_ = std::move(targets);
    const QString chosen = target_->currentText();
    target_->clear();
    sqlStarter_->setEnabled(!targets_.empty() && targets_.front().role == ServerRole::kBroker);
    for (const auto& [server, role] : targets_) {
        target_->addItem(
            sources().isEmbeddedShown() ? sources().title() : toQt(roleName(role)) + ' ' + toQt(server.str()),
            target_->count());
    }
    if (!sources().isEmbeddedShown() && std::ranges::count(targets_, ServerRole::kHistorical, &QueryTarget::role) > 0) {
        target_->insertItem(static_cast<int>(std::ranges::count(targets_, ServerRole::kBroker, &QueryTarget::role)),
                            kEveryReplica, -1);
    }
    target_->setCurrentText(chosen);
}

bool QueryPage::isEveryReplicaChosen() const { return target_->currentData().toInt() < 0; }

void QueryPage::refreshButtons() { cancel_->setEnabled(queryJob_.isRunning() || repeatTimer_.isActive()); }

void QueryPage::writeStarter(std::string_view type, bool isAskedFor) {
    const auto snapshot = sources().snapshot();
    const auto chosen = std::ranges::find(snapshot->dataSources, Name(dataSource_->currentText().toStdString()),
                                          &DataSourceSummary::name);
    if (chosen == snapshot->dataSources.end()) {
        if (isAskedFor)
            fault_->showMessage(Tone::kWarning, "A starter query needs a datasource, and none has a served segment.");
        return;
    }
    starterType_ = type;
    if (type == "SQL" && isAskedFor && target_->currentText().startsWith("Historical")) target_->setCurrentIndex(0);
    starterSpan_ = chosen->span;
    if (!isAskedFor && editor_->text() != starterText_) return;
    starterJob_.start(
        [connection = sources().connection(), name = chosen->name](const std::stop_token& stop) {
            return connection->columnsOf(name, stop);
        },
        [this, type, isAskedFor, dataSource = *chosen](const Result<std::vector<ColumnSummary>>& columns) {
            if (!isAskedFor && editor_->text() != starterText_) return;
            fault_->hide();
            if (!columns)
                fault_->showMessage(Tone::kWarning,
                                    "The starter query names no columns, since they could not be read. " +
                                        sentence(columns.error().message));
            starterText_ = toQt(starterQuery(type, dataSource, columns.value_or(std::vector<ColumnSummary>())));
            if (editor_->text() != starterText_) editor_->code().replaceText(starterText_);
        });
}

void QueryPage::reopen(const QString& text, Name server) {
    editor_->code().replaceText(text);
    starterText_.clear();
    emit commands().pageWanted(objectName());
    const auto target = std::ranges::find(targets_, server, &QueryTarget::server);
    if (target != targets_.end())
        target_->setCurrentIndex(target_->findData(static_cast<int>(target - targets_.begin())));
}

bool QueryPage::run() {
    if (!editor_->isVisibleTo(this) || target_->currentIndex() < 0 || !sources().connection()) return false;
    const std::string text = editor_->text().toStdString();
    if (!result_->hasAnswer() || isEveryReplicaChosen())
        result_->showNotice({"waiting", "Running…", "Press Esc to cancel."});
    isEveryReplicaChosen() ? compare(text) : send({text, targets_[target_->currentData().toInt()]});
    return true;
}

QueryHistory QueryPage::history() const { return QueryHistory(sources().dataFolder() / "query-history.json"); }

void QueryPage::runAndRemember() {
    if (!run() || editor_->text().trimmed().isEmpty()) return;
    historyJob_.start(
        [history = history(), query = PastQuery{editor_->text().toStdString(), now(), sources().title().toStdString()}](
            const std::stop_token&) { return history.add(query); },
        [this](const Result<std::vector<PastQuery>>& kept) {
            if (!kept)
                emit sources().faultOccurred("The query was not added to the history. " +
                                             sentence(kept.error().message));
        });
}

void QueryPage::compare(const std::string& text) {
    queryJob_.start(
        [this, connection = sources().connection(), text](const std::stop_token& stop) {
            return compareReplicas(*connection, text, stop, [&](size_t numDone, size_t numAll) {
                if (numDone % 10 != 0) return;
                // A job that has ended or lost its page counts as stopped.
                runOnGuiThread(
                    [this, stop,
                     progress = fmt::format("{} of {} segments done. Press Esc to cancel.", numDone, numAll)] {
                        if (!stop.stop_requested()) result_->showNotice({"waiting", "Running…", toQt(progress)});
                    });
            });
        },
        [this, text](Result<ReplicaComparison> comparison) {
            lastAnswered_.reset();
            comparison ? result_->showComparison(std::move(*comparison)) : showFailure(text, comparison.error());
            refreshButtons();
        });
    refreshButtons();
}

void QueryPage::showFailure(const std::string& text, const Error& error) {
    // Or the next repeat would wipe out the message.
    commands().repeatQuery->setChecked(false);
    result_->showNotice({"bad", "The query failed", sentence(shortened(error.message, 900)), {}, Tone::kBad});
    if (isVisible()) editor_->pointAtFault(text, error);
}

void QueryPage::send(const Request& request) {
    queryJob_.start(
        [connection = sources().connection(), request](const std::stop_token& stop) {
            return fetchAnswer(*connection, request.text, request.target, stop);
        },
        [this, request](Result<ShownAnswer> answer) {
            if (answer) {
                fault_->hide();
                lastAnswered_ = request;
                result_->showAnswer(std::move(*answer));
            } else {
                showFailure(request.text, answer.error());
            }
            refreshButtons();
        });
    refreshButtons();
}

void QueryPage::cancel() {
    const bool wasRunning = queryJob_.isRunning();
    queryJob_.cancel();
    commands().repeatQuery->setChecked(false);
    if (wasRunning) result_->showNotice({"stop", "Cancelled", "The query was stopped before it was answered."});
    refreshButtons();
}

void QueryPage::showInvitation() {
    result_->showNotice(
        {"run", "Ready to run", "Press Run or Ctrl+Enter. The answer shows here as a chart and a table."});
}

}  // namespace henge
