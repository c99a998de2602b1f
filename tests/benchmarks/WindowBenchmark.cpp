// Times the whole window on a large cluster, as a user meets it.
//   window_benchmark busy [NUM_SEGMENTS]   a simulated cluster in another process, with 1,000 changes a second
//   window_benchmark idle [NUM_SEGMENTS]   the same at rest: counts what its Coordinator is asked in 11 minutes
//   window_benchmark search ZOOKEEPER      filters and sorts on any cluster

#include <sys/resource.h>
#include <QApplication>
#include <QComboBox>
#include <QLineEdit>
#include <QProcess>
#include <QSignalSpy>
#include <QTimer>
#include "core/base/JsonParser.h"
#include "core/base/Platform.h"
#include "core/base/Units.h"
#include "core/operations/Investigation.h"
#include "tests/ui/WindowDriver.h"
#include "ui/base/Page.h"
#include "ui/segments/SegmentRows.h"

namespace henge {

namespace {

constexpr int kNumRuns = 7;

/// Unlike QTest's waits, this never sleeps while there is work.
void runUntil(const std::function<bool()>& isDone) {
    while (!isDone()) QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
}

void runFor(Millis length) {
    runUntil([&, clock = Stopwatch()] { return clock.elapsedMillis() >= static_cast<double>(length); });
}

/// The longest time that the GUI thread kept a timer waiting.
class StallMeter {
public:
    StallMeter() {
        timer_.setTimerType(Qt::PreciseTimer);
        QObject::connect(&timer_, &QTimer::timeout, [this] {
            const int64_t cpuMicros = usageOfThisThread().cpuMicros;
            longest_ = std::max(longest_, {std::exchange(since_, {}).elapsedMillis(),
                                           cpuMicros - std::exchange(cpuMicros_, cpuMicros)});
        });
        timer_.start(2);
    }

    void report(const std::string& phase) {
        const auto [millis, cpuMicros] = std::exchange(longest_, {});
        fmt::print("{:<28} longest stall {:5.1f} ms ({} ms of it at work), {} resident\n", phase, millis,
                   cpuMicros / 1000, formatBytes(memoryOfThisProcess().residentBytes));
        std::fflush(stdout);
    }

private:
    QTimer timer_;
    Stopwatch since_;
    int64_t cpuMicros_ = usageOfThisThread().cpuMicros;
    std::pair<double, int64_t> longest_;
};

class Simulator {
public:
    explicit Simulator(const QString& numSegments) {
        process_.setProcessChannelMode(QProcess::ForwardedErrorChannel);
        // It stands for other machines, so it takes only the time that the window leaves.
        process_.start("nice", {"-n", "19", SIMULATED_CLUSTER, numSegments});
        address_ = readLine();
    }
    ~Simulator() {
        process_.closeWriteChannel();
        process_.waitForFinished();
    }

    const std::string& address() const { return address_; }

    /// Gives the Coordinator's requests since the last call.
    Json setChangesPerSecond(int count) {
        process_.write(QByteArray::number(count) + '\n');
        return parseJson(readLine());
    }

private:
    std::string readLine() {
        while (!process_.canReadLine()) {
            if (!process_.waitForReadyRead(-1)) fail(ErrorCode::kUnavailable, "The simulated cluster has ended.");
        }
        return process_.readLine().trimmed().toStdString();
    }

    QProcess process_;
    std::string address_;
};

void connect(WindowDriver& ui, const std::string& address) {
    const Stopwatch stopwatch;
    orThrow(ui.window().sources().connectTo({address}));
    runUntil([&] { return ui.window().sources().snapshot()->isSettled(); });
    const auto snapshot = ui.window().sources().snapshot();
    fmt::print("Read {} of {} in {}\n", countOf(static_cast<int64_t>(snapshot->segments.size()), "segment"),
               countOf(std::ssize(snapshot->servers), "server"), formatDuration(stopwatch.elapsedMillis()));
}

/// From the user's act until the table is painted with its result.
double millisOf(DataTable& table, const std::function<void()>& act) {
    runFor(kSecond / 3);
    const Stopwatch stopwatch;
    const QSignalSpy rearranged(&table.rows(), &TableModel::aboutToRearrange);
    act();
    runUntil([&] { return !rearranged.empty(); });
    table.viewport()->repaint();
    return stopwatch.elapsedMillis();
}

void timeSearches(WindowDriver& ui) {
    ui.window().showPage("segments");
    DataTable& table = ui.table("segmentTable");
    auto& filter = *ui.window().currentPage().findChild<QLineEdit*>();
    runUntil([&] { return table.rows().rowCount() > 0; });
    const auto time = [&](const std::string& name, const std::function<void()>& act,
                          const std::function<void()>& undo) {
        std::vector<double> millis;
        int numRows = 0;
        for (int run = 0; run < kNumRuns; ++run) {
            millis.push_back(millisOf(table, act));
            numRows = table.rows().rowCount();
            millisOf(table, undo);
        }
        std::ranges::sort(millis);
        fmt::print("{:<28} median {:5.1f} ms, longest {:5.1f} ms, {} rows\n", name, millis[kNumRuns / 2], millis.back(),
                   numRows);
    };
    const SegmentId middle =
        static_cast<const SegmentRows&>(*table.rows().shownRows()).at(table.rows().rowCount() / 2).id;
    const std::string day = formatTime(middle.interval.start).substr(0, 10);
    for (const std::string& words : {middle.dataSource.str(), day + " _3", std::string("e")})
        time("filter " + words, [&] { filter.setText(QString::fromStdString(words)); }, [&] { filter.clear(); });
    for (const SegmentField field :
         {SegmentField::kInterval, SegmentField::kSize, SegmentField::kServers, SegmentField::kVersion}) {
        const int column = SegmentRows::columnOf(field);
        time(
            "sort by " + SegmentRows::columns()[column].title.toStdString(),
            [&] { table.sortByColumn(column, Qt::DescendingOrder); },
            [&] { table.sortByColumn(-1, Qt::AscendingOrder); });
    }
}

void timeDoctor(WindowDriver& ui) {
    Job job;
    job.start(
        [connection = ui.window().sources().connection()](const std::stop_token& stop) {
            const Stopwatch stopwatch;
            const size_t numFindings = orThrow(consultDoctor(*connection, {}, 0, stop)).size();
            return fmt::format("The doctor: {}, with {} findings", formatDuration(stopwatch.elapsedMillis()),
                               numFindings);
        },
        [](const std::string& line) { fmt::print("{}\n", line); });
    runUntil([&] { return !job.isRunning(); });
}

void runBusy(WindowDriver& ui, Simulator& simulator) {
    simulator.setChangesPerSecond(1000);
    StallMeter stalls;
    connect(ui, simulator.address());
    stalls.report("connecting");
    const auto numChanges = [&] { return ui.window().sources().snapshot()->activity->back().serial; };
    runUntil([&] { return !ui.window().sources().snapshot()->activity->empty(); });
    const uint64_t numBefore = numChanges();
    const Stopwatch stopwatch;
    for (const QString& page : MainWindow::pageNames()) {
        ui.window().showPage(page);
        runFor(8 * kSecond);
        stalls.report(page.toStdString());
    }
    for (const auto& [page, picker, view] : {std::tuple{"servers", "serverView", "Map"},
                                             {"segments", "segmentView", "Timeline"},
                                             {"segments", "segmentView", "By server"},
                                             {"segments", "segmentView", "Table"}}) {
        ui.window().showPage(page);
        ui.find<QComboBox>(picker).setCurrentText(view);
        runFor(8 * kSecond);
        stalls.report(fmt::format("{}: {}", page, view));
    }
    timeSearches(ui);
    stalls.report("searching");
    timeDoctor(ui);
    stalls.report("the doctor");
    fmt::print("{:.0f} changes a second reached the window\n",
               static_cast<double>(numChanges() - numBefore) * kSecond / stopwatch.elapsedMillis());
}

void runIdle(WindowDriver& ui, Simulator& simulator) {
    connect(ui, simulator.address());
    fmt::print("Connecting: {}\n", simulator.setChangesPerSecond(0).dump());
    for (const QString& page : MainWindow::pageNames()) {
        ui.window().showPage(page);
        runFor(kMinute);
        const Json requests = simulator.setChangesPerSecond(0);
        int64_t total = 0;
        for (const auto& [path, count] : requests.asObject()) total += count.asInteger();
        fmt::print("A minute on {}: {} requests, {}\n", page.toStdString(), total, requests.dump());
        std::fflush(stdout);
    }
}

void run(const QStringList& arguments) {
    const QString mode = arguments.value(1);
    if (mode == "search") {
        WindowDriver ui;
        connect(ui, arguments.value(2).toStdString());
        timeSearches(ui);
    } else if (mode == "busy" || mode == "idle") {
        Simulator simulator(arguments.value(2, "1000000"));
        WindowDriver ui;
        mode == "busy" ? runBusy(ui, simulator) : runIdle(ui, simulator);
    } else {
        fail(ErrorCode::kInvalidInput, "Say busy, idle or search.");
    }
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    fmt::print("At most {} resident\n", formatBytes(usage.ru_maxrss * 1024));
}

}  // namespace

}  // namespace henge

int main(int argc, char** argv) {
    henge::prepareProcess();
    if (qEnvironmentVariableIsEmpty("QT_QPA_PLATFORM")) qputenv("QT_QPA_PLATFORM", "offscreen");
    const QApplication application(argc, argv);
    const henge::Result<> outcome = henge::attempt([] { henge::run(QApplication::arguments()); });
    if (!outcome) fmt::print(stderr, "{}\n", outcome.error().message);
    return outcome ? 0 : 2;
}
