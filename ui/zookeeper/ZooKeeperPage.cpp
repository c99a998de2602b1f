#include "ui/zookeeper/ZooKeeperPage.h"

#include <QLineEdit>
#include <QSplitter>
#include "core/base/Text.h"
#include "core/base/Units.h"
#include "core/client/ClusterRoute.h"
#include "core/operations/zookeeper/ZooKeeperBrowser.h"
#include "ui/base/Commands.h"
#include "ui/base/Sources.h"
#include "ui/base/Wording.h"

namespace henge {

namespace {

/// Changes that watches report show within this time.
constexpr int kNewsMillis = 250;
/// The rows on screen have no watches, and their counts and sizes are read this often.
constexpr Millis kStatPeriod = 2 * kSecond;

}  // namespace

ZooKeeperPage::ZooKeeperPage(const PageContext& context)
    : Page(context, "zookeeper", "ZooKeeper", "ZooKeeper's tree"),
      node_(new ZnodeCard(context.commands)),
      filter_(makeFilterField(this, "Filter by path")),
      limit_(BufferLimit::ask, [this] { showView(); }) {
    tools().addWidget(filter_);
    warning_->addTool(showLargest_);
    auto* splitter = new QSplitter(Qt::Vertical);
    splitter->setObjectName("znodeSplitter");
    splitter->setChildrenCollapsible(false);
    splitter->setHandleWidth(kGap);
    splitter->addWidget(treeCard_);
    splitter->addWidget(node_);
    splitter->setSizes({3000, 2000});
    content().addWidget(warning_);
    content().addWidget(splitter, 1);
    setMainWidget(tree_);

    timer_.setInterval(kNewsMillis);
    connect(&timer_, &QTimer::timeout, this, &ZooKeeperPage::lookIfDue);
    connect(tree_, &ZnodeTree::interestChanged, this, &ZooKeeperPage::lookIfDue, Qt::QueuedConnection);
    connect(tree_, &DataTable::subjectChosen, &commands(), &Commands::detailsWanted);
    connect(filter_, &QLineEdit::textChanged, this, [this](const QString& text) {
        tree_->setPlaceholder(text.isEmpty() ? "" : "No path in an open folder holds this text.");
        tree_->scrollToTop();
        tree_->rows().setFilter(text.toStdString());
    });
    connect(showLargest_, &QPushButton::clicked, this, [this] {
        filter_->clear();
        tree_->reveal(largestPath_);
        tree_->setFocus();
    });
}

void ZooKeeperPage::refresh(const std::shared_ptr<const ClusterSnapshot>&) {
    if (!browser_ && !openSession()) return showNotice(absenceNotice());
    limit_.poll(sources().connection());
    if (view_) return showContent();
    if (problem_.empty()) return showNotice({"waiting", "Reading ZooKeeper…", "Its tree will show here."});
    showNotice({"warning",
                "Cannot read ZooKeeper",
                sentence(problem_) + "\nHenge keeps trying.",
                {commands().changeAddress},
                Tone::kWarning});
}

Notice ZooKeeperPage::absenceNotice() const {
    if (sources().isEmbeddedShown()) {
        return {"zookeeper",
                "The embedded node keeps no ZooKeeper",
                "A cluster's tree shows here: who has announced itself, who leads, and what each serves.",
                {sources().cluster() ? commands().showCluster : commands().connectToCluster}};
    }
    if (routeOf(*sources().connection())) {
        return {"zookeeper",
                "This connection does not use ZooKeeper",
                "It reaches the cluster by its URL alone. Give it ZooKeeper's address to see the tree.",
                {commands().changeAddress}};
    }
    return {"zookeeper", "ZooKeeper's tree is not recorded",
            "It shows only for a live cluster, at the present moment."};
}

bool ZooKeeperPage::openSession() {
    const auto route = routeOf(*sources().connection());
    if (!route || !route->zooKeeper()) return false;
    if (!view_) tree_->restart(route->basePath());
    browser_ = std::make_shared<ZooKeeperBrowser>(*route->zooKeeper(), route->basePath());
    timer_.start();
    lookIfDue();
    return true;
}

void ZooKeeperPage::closeSession() {
    timer_.stop();
    job_.cancel();
    lookedFor_.reset();
    // Closing waits for the server.
    if (browser_) runOnWorker([browser = std::move(browser_)]() mutable { browser.reset(); });
}

void ZooKeeperPage::hideEvent(QHideEvent*) { closeSession(); }

void ZooKeeperPage::forgetSource() {
    closeSession();
    limit_.forget();
    view_.reset();
    problem_.clear();
    filter_->clear();
    node_->setView({});
}

void ZooKeeperPage::lookIfDue() {
    if (!browser_ || job_.isRunning()) return;
    ZnodeInterest interest = tree_->interest();
    const double waited = sinceLook_.elapsedMillis();
    const bool hasNews = problem_.empty() && waited >= kNewsMillis / 2.0 && browser_->hasNews();
    if (interest == lookedFor_ && !hasNews && waited < kStatPeriod) return;
    lookedFor_ = interest;
    job_.start([browser = browser_,
                interest = std::move(interest)](const std::stop_token& stop) { return browser->look(interest, stop); },
               [this](Result<ZnodeView> view) { take(std::move(view)); });
}

void ZooKeeperPage::take(Result<ZnodeView> view) {
    sinceLook_ = {};
    if (view) readAt_ = now();
    if (!view || !problem_.empty() || *view != view_) {
        problem_ = view ? "" : view.error().message;
        if (view) view_ = std::move(*view);
        showView();
        refreshSoon();
        poll();
    }
    if (problem_.empty()) lookIfDue();
}

void ZooKeeperPage::showView() {
    if (!view_) return;
    const BufferLimit limit = limit_.latest() ? limit_.latest()->value_or(BufferLimit()) : BufferLimit();
    tree_->rows().setRows(std::make_shared<ZnodeRows>(*view_, limit));
    node_->setView(*view_);
    treeCard_->setNote(toQt(fmt::format(
        "Read-only · {} of Druid · jute.maxbuffer {} {}", countOf(std::ssize(view_->sessions), "session"),
        limit.isCoordinators ? "on the Coordinator is" : "is taken as the default,", formatBytes(limit.numBytes))));
    showWarning(limit);
}

void ZooKeeperPage::showWarning(const BufferLimit& limit) {
    showLargest_->setVisible(problem_.empty());
    if (!problem_.empty()) {
        return warning_->showMessage(Tone::kWarning, sentence(problem_) + " This is the tree of " +
                                                         toQt(formatAge(now() - readAt_)) +
                                                         " ago; Henge keeps trying.");
    }
    if (const ZnodeListing* root = view_->outline->listingOf("/"); root && root->isForbidden) {
        showLargest_->hide();
        return warning_->showMessage(Tone::kWarning, "The root's ACL does not let this connection list it.");
    }
    const auto sizeOf = [](const auto& entry) { return entry.second.numAnswerBytes(); };
    const int64_t numClose =
        std::ranges::count_if(view_->stats, [&](int64_t size) { return limit.isClose(size); }, sizeOf);
    if (numClose == 0) return warning_->hide();
    const auto& [path, stat] = *std::ranges::max_element(view_->stats, {}, sizeOf);
    const int64_t numBytes = stat.numAnswerBytes();
    largestPath_ = path;
    warning_->showMessage(
        limit.isExceeded(numBytes) ? Tone::kBad : Tone::kWarning,
        QString("The %1 of %2 takes %3, or %4 of jute.maxbuffer. A Druid process that reads more than that limit loses "
                "its connection.%5")
            .arg(numBytes == stat.numListingBytes ? "listing" : "data", breakable(toQt(printable(path)), 60),
                 toQt(formatBytes(numBytes)), percentText(limit.shareOf(numBytes)),
                 numClose > 1 ? toQt(" " + countOf(numClose, "node") + " are close to it or above.") : ""));
}

}  // namespace henge
