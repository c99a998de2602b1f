#include <QImage>
#include <QProcess>
#include <QTemporaryDir>
#include <QTest>

#include "core/demo/SampleData.h"
#include "tests/support/ZooKeeperServer.h"

namespace henge {

class CommandLineTest final : public QObject {
    Q_OBJECT

    struct Outcome {
        int exitCode;
        QString output;
        QString errors;
    };

    QTemporaryDir folder_;

    /// With no display, and a home of its own.
    Outcome henge(const QStringList& arguments) const {
        QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
        for (const char* name : {"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"}) environment.remove(name);
        for (const char* name : {"XDG_DATA_HOME", "XDG_CONFIG_HOME", "XDG_RUNTIME_DIR"})
            environment.insert(name, folder_.path());
        QProcess process;
        process.setProcessEnvironment(environment);
        process.setWorkingDirectory(folder_.path());
        process.start(HENGE, arguments);
        const bool hasExited = process.waitForFinished(120'000) && process.exitStatus() == QProcess::NormalExit;
        return {hasExited ? process.exitCode() : -1, process.readAllStandardOutput(), process.readAllStandardError()};
    }

    QImage screenshot(const QStringList& arguments) const {
        const QString path = folder_.filePath("shot.png");
        QFile::remove(path);
        const Outcome outcome = henge(arguments + QStringList{"--screenshot", path});
        return outcome.exitCode == 0 ? QImage(path) : QImage();
    }

private slots:
    void explainsItself() {
        QVERIFY(henge({"--help"}).output.contains("--screenshot"));
        QVERIFY(henge({"--version"}).output.startsWith("henge "));
    }

    void refusesBadArgumentsInOneLine() {
        for (const auto& [arguments, cause] : std::vector<std::pair<QStringList, QString>>{
                 {{"--nope"}, "nope"},
                 {{"--page", "rules?"}, "overview"},
                 {{"--theme", "pink"}, "light or dark"},
                 {{"--port", "70000"}, "65535"},
                 {{"--size", "9x9"}, "1000x640"},
                 {{"--base-path", "/d"}, "--zk"},
                 {{"--when", "yesterday"}, "--explain"},
                 {{"--explain", "shop", "--when", "whenever"}, "whenever"},
                 {{"--explain", "shop", "--time-zone", "Mars/Olympus"}, "Mars/Olympus"},
                 {{"absent.zip"}, "absent.zip"},
                 {{"--zk", "host:port", "--screenshot", "a.png"}, "host:port"},
                 {{"--screenshot", "absent/a.png"}, "absent/a.png"}}) {
            const Outcome outcome = henge(arguments);
            QCOMPARE(outcome.exitCode, 2);
            QVERIFY2(outcome.errors.contains(cause) && outcome.errors.count('\n') == 1, qPrintable(outcome.errors));
        }
    }

    void picturesAClusterThatIsNotThere() {
        const QImage image =
            screenshot({"--zk", QString("127.0.0.1:%1").arg(freePort()), "--theme", "dark", "--size", "1100x700"});
        QCOMPARE(image.size(), QSize(1100, 700));
        QVERIFY(image.pixelColor(1090, 4).lightness() < 60);
    }

    void waitsForAnExplanation() {
        const auto countAlarmInk = [](const QImage& image) {
            int count = 0;
            for (int y = 0; y < image.height(); y += 2) {
                for (int x = 0; x < image.width(); x += 2) {
                    const QColor color = image.pixelColor(x, y);
                    count += color.red() > color.green() + 10 && color.red() > color.blue() + 10 ? 1 : 0;
                }
            }
            return count;
        };
        const QString absent = "gone_2024-03-01T00:00:00.000Z_2024-03-02T00:00:00.000Z_v1";
        QVERIFY(countAlarmInk(screenshot({"--explain", absent})) >
                countAlarmInk(screenshot({"--page", "explain"})) + 1000);
    }

    void waitsForLoadsAndForTheQuery() {
        const auto countChartInk = [](const QImage& image) {
            int count = 0;
            for (int y = image.height() / 6; y < image.height() / 2; ++y) {
                for (int x = image.width() * 3 / 4; x < image.width(); ++x)
                    count += image.pixelColor(x, y).hsvSaturation() > 120 ? 1 : 0;
            }
            return count;
        };
        const QImage empty = screenshot({"--page", "query"});
        QVERIFY(!empty.isNull());
        QCOMPARE(countChartInk(empty), 0);
        QVERIFY(writeSampleData(folder_.filePath("files").toStdString(), {.numDays = 2, .numRowsPerDay = 2000}, {},
                                [](const SegmentDescriptor&, int, int) {}));
        QVERIFY(countChartInk(screenshot({"--page", "query", "files"})) > 100);
    }
};

}  // namespace henge

QTEST_GUILESS_MAIN(henge::CommandLineTest)
#include "CommandLineTest.moc"
