#include <QApplication>
#include <QCommandLineParser>
#include <QSettings>
#include <cstdio>
#include <thread>

#include "core/base/Platform.h"
#include "core/base/Text.h"
#include "core/base/TypedTime.h"
#include "core/operations/history/Replay.h"
#include "core/operations/profiles/ProfileStore.h"
#include "ui/base/Page.h"
#include "ui/base/Wording.h"
#include "ui/connect/ConnectDialog.h"
#include "ui/explain/ExplainForm.h"
#include "ui/latency/LatencyPage.h"
#include "ui/theme/Theme.h"
#include "ui/window/MainWindow.h"
#include "ui/window/Screenshot.h"

namespace henge {
namespace {

constexpr int kCouldNotRun = 2;

struct Arguments {
    std::optional<ClusterAddress> cluster;
    std::optional<uint16_t> port;
    bool wantsSample = false;
    QString page;
    QString theme;
    QString screenshot;
    QSize size;
    std::vector<Path> files;
    Path recording;
    std::optional<Millis> moment;
    std::optional<TypedQuestion> question;
    std::vector<LatencySource> latencySources;
};

void describe(QCommandLineParser& parser) {
    parser.setApplicationDescription("A console for Apache Druid, with a Historical of its own built in.");
    parser.addOption({"profile", "Connect with a saved profile.", "NAME"});
    for (const AddressSetting& each : kAddressSettings)
        parser.addOption({each.name, sentence(each.description), each.valueName});
    parser.addOptions({
        {"port", "Let the embedded node listen on this loopback port.", "N"},
        {"sample", "Load sample data into the embedded node."},
        {"page", "Start on one of: " + MainWindow::pageNames().join(", ") + ".", "NAME",
         MainWindow::pageNames().front()},
        {"explain", "Start by explaining this segment, or this datasource.", "ID|DATASOURCE"},
        {"when", "With a datasource: a time or a range, such as yesterday.", "TIME"},
        {"time-zone", "The time zone of --when: UTC, local, a name or an offset.", "ZONE"},
        {"at", "With a recording: its moment in UTC, such as 14:03:27 or +90s.", "TIME"},
        {"request-log", "Plot the query times of this request log, or folder of them; may be repeated.", "PATH"},
        {"theme", "light or dark, for this run.", "NAME"},
        {"size", "The window's size, such as 1320x840.", "WxH"},
        {"screenshot", "Save the page once it has loaded, and exit. Needs no display.", "FILE.png"},
        {{"h", "help"}, "Show this help."},
        {"version", "Show the version."},
    });
    parser.addPositionalArgument(
        "FILE", "A recording; or segments to load into the embedded node: zips, folders or descriptors.", "[FILE...]");
}

/// Throws kInvalidInput.
std::optional<TypedQuestion> readQuestion(const QCommandLineParser& parser) {
    TypedQuestion question{parser.value("explain"), parser.value("when"), parser.value("time-zone")};
    if (question == TypedQuestion() && !parser.isSet("explain")) return std::nullopt;
    if (question.subject.trimmed().isEmpty())
        fail(ErrorCode::kInvalidInput, "Give --explain a segment's id or a datasource");
    if (parser.isSet("page") && parser.value("page") != "explain")
        fail(ErrorCode::kInvalidInput, "--explain starts on a page of its own, so leave --page out");
    const TimeZone zone = question.zone.isEmpty() ? TimeZone() : parseTypedZone(question.zone.toStdString());
    if (!question.when.isEmpty()) parseTypedRange(question.when.toStdString(), zone, now());
    return question;
}

/// Throws kInvalidInput.
std::optional<ClusterAddress> readAddress(const QCommandLineParser& parser) {
    std::map<std::string, std::vector<std::string>> given;
    const auto take = [&](const char* name) {
        for (const QString& value : parser.values(name)) given[name].push_back(value.toStdString());
    };
    take("profile");
    for (const AddressSetting& setting : kAddressSettings) take(setting.name);
    return addressFromOptions(given);
}

/// Throws kInvalidInput.
Arguments readArguments(const QCommandLineParser& parser) {
    const auto check = [&](bool isRight, const char* option, const QString& expected) {
        if (parser.isSet(option) && !isRight) {
            fail(ErrorCode::kInvalidInput, "--{} takes {}, not '{}'", option, expected.toStdString(),
                 parser.value(option).toStdString());
        }
    };
    Arguments arguments{.wantsSample = parser.isSet("sample"),
                        .page = parser.value("page"),
                        .theme = parser.value("theme"),
                        .screenshot = parser.value("screenshot"),
                        .question = readQuestion(parser)};
    check(MainWindow::pageNames().contains(arguments.page), "page", "one of " + MainWindow::pageNames().join(", "));
    check(arguments.theme == "light" || arguments.theme == "dark", "theme", "light or dark");
    check(!arguments.screenshot.isEmpty(), "screenshot", "a file name");

    if (const uint16_t port = parser.value("port").toUShort(); port > 0) arguments.port = port;
    check(arguments.port.has_value(), "port", "a number from 1 to 65535");

    const QStringList sides = parser.value("size").split('x');
    if (sides.size() == 2) arguments.size = {sides[0].toInt(), sides[1].toInt()};
    const QSize least = MainWindow::kLeastSize;
    check(arguments.size.expandedTo(least).boundedTo({8000, 8000}) == arguments.size, "size",
          QString("a size from %1x%2 to 8000x8000").arg(least.width()).arg(least.height()));

    arguments.cluster = readAddress(parser);
    for (const QString& path : parser.values("request-log"))
        arguments.latencySources.push_back(orThrow(parseLatencySource(LatencyFeed::kRequestLog, path.toStdString())));
    for (const QString& name : parser.positionalArguments()) {
        const Path path = std::filesystem::absolute(name.toStdString());
        if (!std::filesystem::exists(path))
            fail(ErrorCode::kInvalidInput, "There is no file or folder {}", name.toStdString());
        if (!looksLikeRecording(path)) {
            arguments.files.push_back(path);
        } else if (!std::exchange(arguments.recording, path).empty()) {
            fail(ErrorCode::kInvalidInput, "Give one recording at a time");
        }
    }
    if (parser.isSet("at")) {
        if (arguments.recording.empty()) fail(ErrorCode::kInvalidInput, "--at needs a recording");
        arguments.moment = orThrow(parseMoment(arguments.recording, parser.value("at").toStdString()));
    }
    return arguments;
}

void choosePlatform(const Arguments& arguments) {
    if (!arguments.screenshot.isEmpty()) qputenv("QT_QPA_PLATFORM", "offscreen");
#ifdef Q_OS_LINUX
    // Qt would abort.
    if (std::ranges::all_of(std::array{"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"}, qEnvironmentVariableIsEmpty)) {
        fail(ErrorCode::kUnavailable,
             "There is no display to open a window on; --screenshot and hengectl work without one");
    }
#endif
}

/// So that a joined node still takes its announcement back. Call it before any other thread starts.
void endOnSignal() {
    holdStopSignals();
    std::thread([] {
        waitForStopSignal();
        runOnGuiThread([] { QCoreApplication::exit(); });
        waitForStopSignal();
        std::_Exit(kCouldNotRun);
    }).detach();
}

/// A key's passphrase is optional, so only the keyring can tell whether a profile has one.
bool mayLackSecrets(const ClusterAddress& address) {
    return !checkSecrets(address) ||
           (!address.profileName.empty() && !address.certificateFile.empty() && address.keyPassword.empty());
}

void runWindow(const Arguments& arguments) {
    // A screenshot looks the same whatever the settings hold, and leaves them alone.
    const bool isInteractive = arguments.screenshot.isEmpty();
    const QString theme =
        arguments.theme.isEmpty() && isInteractive ? QSettings().value("theme").toString() : arguments.theme;
    applyTheme(theme == "dark" ? Theme::kDark : Theme::kLight);

    MainWindow window({.embedded = {.folder = userDataFolder(), .port = arguments.port},
                       .sampleFolder = userDataFolder() / "sample-deep-storage",
                       .historyFolder = userDataFolder() / "history"});
    Sources& sources = window.sources();
    const bool awaitsSecrets = isInteractive && arguments.cluster && mayLackSecrets(*arguments.cluster);
    const bool connects = arguments.cluster && !awaitsSecrets;
    if (connects)
        orThrow(checkSecrets(*arguments.cluster).and_then([&] { return sources.connectTo(*arguments.cluster); }));
    if ((!connects && arguments.recording.empty()) || arguments.port) sources.showEmbedded();
    if (!arguments.files.empty()) sources.loadFiles(arguments.files);
    if (arguments.wantsSample) sources.loadSample();
    sources.showCluster();
    if (!arguments.recording.empty())
        sources.showRecording(arguments.recording, orThrow(openReplay(arguments.recording, arguments.moment)));

    if (isInteractive) window.keepLayoutInSettings();
    if (isInteractive && arguments.cluster) rememberCluster(*arguments.cluster);
    auto* latency = window.findChild<LatencyPage*>();
    if (isInteractive) latency->keepSourcesIn(userDataFolder() / "latency-sources.json");
    latency->addForThisRun(arguments.latencySources);
    if (arguments.size.isValid()) window.resize(arguments.size);
    window.showPage(arguments.page);
    if (arguments.question) window.explain(*arguments.question);
    window.show();
    if (awaitsSecrets) connectOrAsk({sources, window.commands()}, *arguments.cluster, &window);
    if (isInteractive) {
        QApplication::exec();
    } else {
        orThrow(saveScreenshot(window, arguments.screenshot));
    }
}

void run(int argc, char** argv) {
    QCoreApplication::setOrganizationName("henge");
    QCoreApplication::setApplicationName("henge");
    QCommandLineParser parser;
    describe(parser);
    if (!parser.parse(QStringList(argv, argv + argc)))
        fail(ErrorCode::kInvalidInput, "{}", parser.errorText().toStdString());
    // Qt reads options of its own from the arguments that it is given, so it gets none.
    int numQtArguments = 1;
    if (parser.isSet("help")) {
        const QCoreApplication application(numQtArguments, argv);
        fmt::print("{}", parser.helpText().toStdString());
    } else if (parser.isSet("version")) {
        fmt::print("henge {}\n", productVersion());
    } else {
        const Arguments arguments = readArguments(parser);
        choosePlatform(arguments);
        if (arguments.screenshot.isEmpty()) endOnSignal();
        const QApplication application(numQtArguments, argv);
        const Result<> outcome = attempt([&] { runWindow(arguments); });
        waitForWorkers();
        orThrow(outcome);
    }
}

}  // namespace
}  // namespace henge

int main(int argc, char** argv) {
    henge::prepareProcess();
    const henge::Result<> outcome = henge::attempt([&] { henge::run(argc, argv); });
    if (outcome) return 0;
    fmt::print(stderr, "henge: {}\n", henge::printable(outcome.error().message));
    return henge::kCouldNotRun;
}
