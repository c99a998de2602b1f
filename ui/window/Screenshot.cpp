#include "ui/window/Screenshot.h"

#include <QEventLoop>
#include <QSaveFile>
#include <QTimer>

#include "ui/base/Page.h"
#include "ui/window/MainWindow.h"

namespace henge {

namespace {

/// A cluster that never answers in full still gets its picture.
constexpr Millis kMaxClusterWait = kMinute;

void waitUntilQuiet(MainWindow& window) {
    const Sources& sources = window.sources();
    const Stopwatch waited;
    // One job's result may start the next, and layouts and plots follow a turn later.
    for (int numQuietTurns = 0; numQuietTurns < 3;) {
        QEventLoop loop;
        QTimer::singleShot(20, &loop, &QEventLoop::quit);
        loop.exec();
        const bool isSettled = !sources.connection() || sources.snapshot()->isSettled();
        window.poll();
        numQuietTurns = isSettled && !isAnyJobRunning() ? numQuietTurns + 1 : 0;
        if (!sources.isEmbeddedShown() && waited.elapsedMillis() > kMaxClusterWait) return;
    }
}

}  // namespace

Result<> saveScreenshot(MainWindow& window, const QString& path) {
    waitUntilQuiet(window);
    if (const auto node = window.sources().embedded()) {
        Job loads;
        loads.start([node](const std::stop_token&) { return attempt([&] { node->waitUntilIdle(); }); },
                    [](const Result<>&) {});
        waitUntilQuiet(window);
    }
    window.currentPage().catchUp();
    waitUntilQuiet(window);
    QSaveFile file(path);
    if (file.open(QIODevice::WriteOnly) && window.grab().save(&file, "PNG") && file.commit()) return {};
    return failed(ErrorCode::kIo, "Cannot write {}: {}", path.toStdString(), file.errorString().toStdString());
}

}  // namespace henge
