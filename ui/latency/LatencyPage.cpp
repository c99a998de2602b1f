#include "ui/latency/LatencyPage.h"

#include <QComboBox>
#include <QStackedLayout>
#include "core/client/ClusterRoute.h"
#include "core/operations/metrics/LatencyWords.h"
#include "ui/base/Commands.h"
#include "ui/base/Sources.h"
#include "ui/base/Wording.h"
#include "ui/latency/LatencySourcesDialog.h"
#include "ui/latency/ProbeView.h"
#include "ui/latency/TrafficView.h"

namespace henge {

namespace {

enum ViewChoice : uint8_t { kRealQueries, kProbes };

/// 0 stands for all.
constexpr std::array<std::pair<const char*, Millis>, 5> kRanges{{{"All times", 0},
                                                                 {"Last 15 minutes", 15 * kMinute},
                                                                 {"Last hour", kHour},
                                                                 {"Last 6 hours", 6 * kHour},
                                                                 {"Last 24 hours", kDay}}};

constexpr const char* kHowToGetSource =
    "Druid tells its query times only through request logs and emitters. Any one will do.";

}  // namespace

LatencyPage::LatencyPage(const PageContext& context)
    : Page(context, "latency", "Latency", "Query times and cache hits"),
      showSources_(commands().add("Sources…")),
      repeat_(new Switch(commands().repeatQuery)),
      views_(new QStackedLayout),
      probes_(new ProbeView(commands())),
      traffic_(new TrafficView(commands())),
      trafficArea_(makeScrolling(traffic_)) {
    for (const auto& [text, feed] : {std::pair{"Request logs…", LatencyFeed::kRequestLog},
                                     {"HTTP emitter…", LatencyFeed::kEmitter},
                                     {"Prometheus…", LatencyFeed::kPrometheus}}) {
        adders_.push_back(commands().add(text));
        connect(adders_.back(), &QAction::triggered, this, [this, chosen = feed] { openSources(chosen); });
    }
    view_->addItems({"Real queries", "Probes"});
    feed_->addItem("Fullest source");
    feed_->setToolTip("Figures come from one kind of source at a time, so that no query counts twice.");
    for (const LatencyFeed feed : kLatencyFeeds) feed_->addItem(toQt(titleOf(feed)));
    for (const auto& [name, length] : kRanges) range_->addItem(name);
    pause_->setToolTip("Hold this page still. Queries are still recorded.");
    for (QWidget* tool :
         std::initializer_list<QWidget*>{repeat_, pause_, feed_, range_, view_, makeButton(showSources_)})
        tools().addWidget(tool);
    content().addWidget(banner_);
    content().addLayout(views_, 1);
    for (QWidget* view : std::initializer_list<QWidget*>{nothing_, probes_, trafficArea_}) views_->addWidget(view);

    connect(showSources_, &QAction::triggered, this, [this] {
        openSources(hub()->sources().empty() ? LatencyFeed::kRequestLog : hub()->sources().back().feed);
    });
    connect(view_, &QComboBox::currentIndexChanged, this, &LatencyPage::refreshSoon);
    for (QComboBox* picker : {feed_, range_})
        connect(picker, &QComboBox::currentIndexChanged, this, &LatencyPage::renewReport);
}

void LatencyPage::keepSourcesIn(const Path& file) {
    sourceFile_ = file;
    embeddedHub_ = clusterHub_ = nullptr;
    hub();
}

void LatencyPage::addForThisRun(const std::vector<LatencySource>& added) {
    for (const LatencySource& source : added) hub()->addForThisRun(source);
}

const std::shared_ptr<LatencyHub>& LatencyPage::hub() {
    const std::shared_ptr<Connection>& cluster = sources().cluster();
    if (clusterHub_ && (!cluster || cluster->title() != clusterHub_->cluster())) clusterHub_.reset();
    if (sources().isRecordingShown()) {
        // A recording holds no query times, but the request logs of its time can be laid beside it.
        if (!recordingHub_ || recordingHub_->cluster() != sources().recording().string())
            recordingHub_ = std::make_shared<LatencyHub>(sources().recording().string(), Path(),
                                                         std::make_shared<LatencyCollector>());
        return recordingHub_;
    }
    const bool isEmbedded = sources().isEmbeddedShown() || !cluster || sources().snapshot()->isStandalone;
    std::shared_ptr<LatencyHub>& shown = isEmbedded ? embeddedHub_ : clusterHub_;
    if (!shown) {
        shown =
            std::make_shared<LatencyHub>(isEmbedded ? "Embedded node" : cluster->title(), sourceFile_,
                                         std::make_shared<LatencyCollector>(isEmbedded ? nullptr : routeOf(*cluster)));
    }
    return shown;
}

void LatencyPage::openSources(LatencyFeed feed) { (new LatencySourcesDialog(hub(), feed, this))->open(); }

void LatencyPage::forgetSource() {
    shownSerial_ = 0;
    pause_->setChecked(false);
    report_.reset();
    renewReport();
    // So that a cluster's sources start with its connection, on whatever page.
    hub();
}

void LatencyPage::catchUp() {
    if (!hub()->sources().empty()) requestReport(true);
}

void LatencyPage::refresh(const std::shared_ptr<const ClusterSnapshot>& snapshot) {
    const bool hasSources = !hub()->sources().empty();
    if (sources().isPast() && !hasSources) {
        return showNotice({"latency",
                           "No query times for this moment",
                           "A history holds no query times. Add the request logs of that time to see them here.",
                           {adders_.front()}});
    }
    if (hasSources == view_->isHidden() || sources().isPast())
        view_->setCurrentIndex(hasSources ? kRealQueries : kProbes);
    view_->setVisible(hasSources);
    view_->setEnabled(!sources().isPast());
    const bool isProbes = !hasSources || view_->currentIndex() == kProbes;
    if (!hasSources && sources().connection()->queryLog().latestSerial() == 0) {
        std::vector actions = adders_;
        actions.push_back(commands().writeQuery);
        const QString text = QString(kHowToGetSource) +
                             "\nNo test queries yet either. Those that you run are timed here, as probes. " +
                             toQt(hub()->problem());
        return showNotice({"latency", "No source of query times", text, actions});
    }
    showTools(isProbes);
    showProblems();
    isProbes ? showProbes() : showTraffic(*snapshot);
    showContent();
}

void LatencyPage::showTools(bool isProbes) {
    const std::vector<LatencySource>& all = hub()->sources();
    const bool hasSeveralFeeds =
        std::ranges::any_of(all, [&](const LatencySource& source) { return source.feed != all.front().feed; });
    if (!hasSeveralFeeds) feed_->setCurrentIndex(0);
    feed_->setVisible(!isProbes && hasSeveralFeeds);
    range_->setVisible(!isProbes);
    repeat_->setVisible(isProbes);
    setMainWidget(isProbes ? probes_->mainWidget() : traffic_->mainWidget());
}

void LatencyPage::showProblems() {
    if (!hub()->problem().empty()) return banner_->showMessage(Tone::kWarning, breakable(toQt(hub()->problem())));
    if (hub()->sources().empty() && !sources().isEmbeddedShown())
        return banner_->showMessage(Tone::kMuted, QString("These are only Henge's probes. ") + kHowToGetSource);
    for (const LatencySourceStatus& status : hub()->statuses()) {
        if (status.isSettled && status.problem.empty()) continue;
        const std::string text =
            status.isSettled ? fmt::format("{}: {}. {}", titleOf(status.source.feed), status.progress, status.problem)
                             : fmt::format("Still reading {}…", status.source.place);
        return banner_->showMessage(status.isSettled ? Tone::kWarning : Tone::kMuted, breakable(toQt(text)));
    }
    banner_->hide();
}

void LatencyPage::showProbes() {
    const QueryLog& log = sources().connection()->queryLog();
    if (log.latestSerial() == 0) {
        nothing_->setNotice({"latency",
                             "No test queries yet",
                             "Henge sends no probes by itself. Each query that you run is timed and plotted here.",
                             {commands().writeQuery}});
        return views_->setCurrentWidget(nothing_);
    }
    if (log.latestSerial() != shownSerial_ && (!pause_->isChecked() || shownSerial_ == 0)) {
        shownSerial_ = log.latestSerial();
        probes_->showRecords(log.records(), sources().isEmbeddedShown());
    }
    views_->setCurrentWidget(probes_);
}

void LatencyPage::showTraffic(const ClusterSnapshot& snapshot) {
    // A large store is reported on less often, since its sources wait meanwhile.
    const bool isRested = sinceReport_.elapsedMillis() > std::max(900.0, reportMillis_ * 10);
    const bool hasMoved = reportedRevision_ != hub()->collector()->store().revision() || range_->currentIndex() > 0;
    if (!reportJob_.isRunning() && (!reportedRevision_ || (hasMoved && isRested && !pause_->isChecked())))
        requestReport(false);

    if (report_ && !report_->span.isEmpty()) {
        if (!pause_->isChecked()) traffic_->showLoads(snapshot);
        return views_->setCurrentWidget(trafficArea_);
    }
    if (sources().isPast() && report_) {
        nothing_->setNotice({"search",
                             "No queries until this moment",
                             "Go to a later moment, or add older request logs.",
                             {showSources_}});
    } else if (range_->currentIndex() > 0 || feed_->currentIndex() > 0) {
        nothing_->setNotice({"search", "No such queries", "Choose a longer time, or another source."});
    } else {
        nothing_->setNotice({"waiting",
                             "Waiting for the first query",
                             "A log shows a query at once, the HTTP emitter with its next batch, and Prometheus from "
                             "the second scrape on.",
                             {showSources_}});
    }
    views_->setCurrentWidget(nothing_);
}

void LatencyPage::renewReport() {
    reportJob_.cancel();
    reportedRevision_.reset();
    refreshSoon();
}

void LatencyPage::requestReport(bool waitsForSources) {
    LatencyRequest request;
    const Millis length = kRanges.at(range_->currentIndex()).second;
    if (length > 0) request.since = sources().clock() - length;
    if (sources().isPast()) request.until = sources().clock();
    if (feed_->currentIndex() > 0) request.feed = kLatencyFeeds.at(feed_->currentIndex() - 1);
    reportedRevision_ = hub()->collector()->store().revision();
    sinceReport_ = {};
    reportJob_.start(
        [collector = hub()->collector(), request, waitsForSources](const std::stop_token& stop) {
            if (waitsForSources) collector->waitUntilSettled(stop);
            return std::make_shared<const LatencyReport>(collector->store().report(request));
        },
        [this](std::shared_ptr<const LatencyReport> report) {
            reportMillis_ = std::exchange(sinceReport_, {}).elapsedMillis();
            report_ = std::move(report);
            traffic_->showReport(report_);
            traffic_->showLoads(*sources().snapshot());
            refreshSoon();
        });
}

}  // namespace henge
