#include "ui/window/MainWindow.h"

#include <QApplication>
#include <QDropEvent>
#include <QMimeData>
#include <QSettings>
#include <QShortcut>
#include <QSplitter>
#include <QStackedWidget>

#include <QComboBox>
#include <QMenu>
#include "ui/actions/ActionCenter.h"
#include "ui/base/ShownZone.h"
#include "ui/base/SubjectMenu.h"
#include "ui/caches/CachesPage.h"
#include "ui/connect/ConnectDialog.h"
#include "ui/events/EventsPage.h"
#include "ui/events/RecordingDialogs.h"
#include "ui/explain/ExplainPage.h"
#include "ui/latency/LatencyPage.h"
#include "ui/overview/OverviewPage.h"
#include "ui/query/QueryPage.h"
#include "ui/queues/QueuesPage.h"
#include "ui/rules/RulesPage.h"
#include "ui/segments/SegmentsPage.h"
#include "ui/servers/ServersPage.h"
#include "ui/widgets/DataTable.h"
#include "ui/window/BannerStack.h"
#include "ui/window/CommandPalette.h"
#include "ui/window/DetailsPanel.h"
#include "ui/window/Dialogs.h"
#include "ui/window/SavedLayout.h"
#include "ui/window/Sidebar.h"
#include "ui/window/StatusLine.h"
#include "ui/zookeeper/ZooKeeperPage.h"

namespace henge {

namespace {

constexpr int kPollMillis = 100;

std::vector<std::string> localPathsOf(const QMimeData& data) {
    std::vector<std::string> paths;
    for (const QUrl& url : data.urls()) {
        if (url.isLocalFile()) paths.emplace_back(url.toLocalFile().toStdString());
    }
    return paths;
}

/// By its name, since this thread must not read.
bool isRecording(const std::vector<std::string>& paths) {
    return paths.size() == 1 && paths.front().ends_with(".henge");
}

}  // namespace

QStringList MainWindow::pageNames() {
    return {"overview", "servers", "segments", "queues",    "caches", "latency",
            "query",    "rules",   "explain",  "zookeeper", "events"};
}

MainWindow::MainWindow(SourceOptions options) : sources_(std::move(options)), pages_(new QStackedWidget) {
    connectPreferences();
    const PageContext context{sources_, commands_};
    explain_ = new ExplainPage(context);
    const std::vector<Page*> pages{new OverviewPage(context),  new ServersPage(context), new SegmentsPage(context),
                                   new QueuesPage(context),    new CachesPage(context),  new LatencyPage(context),
                                   new QueryPage(context),     new RulesPage(context),   explain_,
                                   new ZooKeeperPage(context), new EventsPage(context)};
    for (Page* page : pages) pages_->addWidget(page);

    commands_.goTo->setShortcuts({QKeySequence("Ctrl+K"), QKeySequence("Ctrl+P")});
    addAction(commands_.goTo);
    connect(commands_.goTo, &QAction::triggered, this,
            [this, context, pages] { (new CommandPalette(context, pages, this))->open(); });
    sidebar_ = new Sidebar(context, pages);
    banners_ = new BannerStack(context);
    details_ = new DetailsPanel(context);
    actions_ = new ActionCenter(context, this);
    status_ = new StatusLine(context, actions_->indicator());

    QVBoxLayout* middle = makeColumn();
    middle->setContentsMargins(20, 16, 20, 16);
    middle->addWidget(banners_);
    middle->addWidget(pages_, 1);
    // Or the widest page would decide how far the others give way to the details.
    pages_->setMinimumWidth(kLeastSize.width() * 2 / 5);
    auto* splitter = new QSplitter;
    splitter->setObjectName("detailsSplitter");
    splitter->setChildrenCollapsible(false);
    splitter->setHandleWidth(1);
    splitter->addWidget(wrapLayout(middle));
    splitter->addWidget(details_);
    splitter->setStretchFactor(0, 1);
    QHBoxLayout* row = makeRow(0);
    row->addWidget(sidebar_);
    row->addWidget(splitter, 1);
    setCentralWidget(wrapLayout(row));
    setStatusBar(status_);

    dropHint_ = makeLabel({}, "title");
    dropHint_->setObjectName("dropHint");
    dropHint_->setAlignment(Qt::AlignCenter);
    dropHint_->setParent(this);
    dropHint_->hide();

    setAcceptDrops(true);
    setMinimumSize(kLeastSize);
    resize(1320, 840);
    connectCommands();
    showPage(pageNames().front());
    startTimer(kPollMillis);
}

MainWindow::~MainWindow() {
    // They refer to members, which would be gone when Qt came to delete them.
    delete actions_;
    delete takeCentralWidget();
    delete status_;
}

void MainWindow::connectPreferences() {
    commands_.darkTheme->setCheckable(true);
    commands_.darkTheme->setChecked(currentTheme() == Theme::kDark);
    connect(commands_.darkTheme, &QAction::toggled, this, [](bool isDark) {
        applyTheme(isDark ? Theme::kDark : Theme::kLight);
        QSettings().setValue("theme", isDark ? "dark" : "light");
    });
    commands_.showLocalTime->setCheckable(true);
    commands_.showLocalTime->setChecked(showsLocalTime());
    connect(commands_.showLocalTime, &QAction::toggled, this, [](bool isLocal) {
        setShowsLocalTime(isLocal);
        QSettings().setValue("showsLocalTime", isLocal);
    });
}

void MainWindow::connectCommands() {
    const auto on = [this](QAction* action, const auto& handler) {
        connect(action, &QAction::triggered, this, handler);
    };
    on(commands_.loadSample, [this] { sources_.loadSample(); });
    on(commands_.loadFiles, [this] {
        if (sources_.acceptsFiles()) askForFiles(commands_, this);
    });
    on(commands_.loadFolder, [this] {
        if (sources_.acceptsFiles()) askForFolder(commands_, this);
    });
    on(commands_.openRecording, [this] { askForRecording(sources_, this); });
    on(commands_.resetLayout, [this, first = layoutOf(*this)] { applyLayout(*this, first); });
    on(commands_.writeQuery, [this] { showPage("query"); });
    for (QAction* action : {commands_.connectToCluster, commands_.changeAddress})
        on(action, [this] { askForCluster({sources_, commands_}, this); });
    on(commands_.disconnectCluster,
       [this] { emit commands_.leaveWanted("disconnect", [this] { sources_.disconnectCluster(); }); });
    on(commands_.showCluster, [this] { sources_.showCluster(); });
    on(commands_.showClusterRules, [this] {
        sources_.showCluster();
        showPage("rules");
    });
    for (QAction* action : {commands_.showEmbedded, commands_.reopenEmbedded})
        on(action, [this] { sources_.showEmbedded(); });
    commands_.loadFiles->setShortcut(QKeySequence::Open);
    commands_.loadFolder->setShortcut(QKeySequence("Ctrl+Shift+O"));
    addActions({commands_.loadFiles, commands_.loadFolder});
    new QShortcut(QKeySequence("Ctrl+Q"), this, this, &QWidget::close);

    connect(&commands_, &Commands::pageWanted, this, &MainWindow::showPage);
    connect(&commands_, &Commands::detailsWanted, details_, &DetailsPanel::showSubject);
    connect(&sources_, &Sources::switched, details_, [this] {
        details_->showSubject({});
        poll();
    });
}

void MainWindow::showPage(const QString& name) {
    const auto index = static_cast<int>(pageNames().indexOf(name));
    if (index != pages_->currentIndex()) details_->showSubject({});
    pages_->setCurrentIndex(index);
    sidebar_->markPage(index);
    currentPage().takeFocus();
    poll();
}

void MainWindow::explain(const TypedQuestion& question) {
    explain_->askWhenReady(question);
    showPage(explain_->objectName());
}

Page& MainWindow::currentPage() const { return *static_cast<Page*>(pages_->currentWidget()); }

void MainWindow::poll() {
    setWindowTitle(sources_.title() + " – Henge");
    sources_.pollMembership();
    sources_.pollCoordination();
    currentPage().poll();
    banners_->poll(currentPage().objectName());
    details_->poll();
    actions_->poll();
    status_->poll();
}

void MainWindow::timerEvent(QTimerEvent*) { poll(); }

void MainWindow::keepLayoutInSettings() {
    keepsLayout_ = true;
    const QSettings settings;
    restoreLayout(*this);
    commands_.showLocalTime->setChecked(settings.value("showsLocalTime").toBool());
    explain_->findChild<QComboBox*>("timeZone")->setEditText(settings.value("timeZone", "UTC").toString());
}

void MainWindow::closeEvent(QCloseEvent* event) {
    sources_.pollMembership();
    if (sources_.isJoined()) {
        event->ignore();
        if (!QApplication::activeModalWidget()) emit commands_.leaveWanted("quit", [this] { close(); });
        return;
    }
    if (!keepsLayout_) return;
    saveLayout(*this);
    QSettings().setValue("timeZone", explain_->findChild<QComboBox*>("timeZone")->currentText());
}

void MainWindow::contextMenuEvent(QContextMenuEvent* event) {
    QWidget* target = event->reason() == QContextMenuEvent::Mouse ? childAt(event->pos()) : focusWidget();
    while (target && !qobject_cast<DataTable*>(target)) target = target->parentWidget();
    if (!target) return;
    auto* menu = new QMenu(this);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    addSubjectEntries(*menu, {sources_, commands_}, static_cast<DataTable*>(target)->selectedSubjects());
    if (menu->isEmpty()) {
        delete menu;
    } else {
        menu->popup(event->globalPos());
    }
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
    if (localPathsOf(*event->mimeData()).empty()) return;
    // Never a move, after which a file manager would delete the files.
    event->setDropAction(Qt::CopyAction);
    event->accept();
    dropHint_->setGeometry(centralWidget()->geometry().adjusted(sidebar_->width() + kGap, kGap, -kGap, -kGap));
    dropHint_->setText(isRecording(localPathsOf(*event->mimeData())) ? "Drop to open the recording"
                       : sources_.isJoined()                         ? "Leave the cluster to load your own files"
                                                                     : "Drop to load into the embedded node");
    dropHint_->raise();
    dropHint_->show();
}

void MainWindow::dragLeaveEvent(QDragLeaveEvent*) { dropHint_->hide(); }

void MainWindow::dropEvent(QDropEvent* event) {
    dropHint_->hide();
    event->setDropAction(Qt::CopyAction);
    event->accept();
    const std::vector<std::string> paths = localPathsOf(*event->mimeData());
    if (isRecording(paths)) return sources_.openRecording(paths.front());
    if (!sources_.acceptsFiles()) return;
    emit commands_.actionWanted(LoadSegments{.files = paths});
    if (currentPage().objectName() != "queues") showPage("segments");
}

}  // namespace henge
