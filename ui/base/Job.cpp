#include "ui/base/Job.h"

#include <QCoreApplication>
#include <QThreadPool>

namespace henge {

namespace {

int numRunningJobs = 0;

// Not Qt's global pool, which painting borrows; and wide, because most of this work waits.
struct Workers : QThreadPool {
    Workers() { setMaxThreadCount(64); }
};

Workers& workers() {
    static Workers pool;
    return pool;
}

}  // namespace

void runOnWorker(std::function<void()> work) { workers().start(std::move(work)); }

void runOnGuiThread(std::function<void()> action) {
    QMetaObject::invokeMethod(QCoreApplication::instance(), std::move(action), Qt::QueuedConnection);
}

bool isAnyJobRunning() { return numRunningJobs > 0; }

void waitForWorkers() {
    workers().waitForDone();
    // An unwanted result may hold a connection, which goes back to a worker to be closed.
    QCoreApplication::sendPostedEvents(QCoreApplication::instance(), QEvent::MetaCall);
    workers().waitForDone();
}

void Job::cancel() {
    if (!isRunning()) return;
    std::exchange(stop_, std::stop_source(std::nostopstate)).request_stop();
    --numRunningJobs;
}

std::stop_token Job::begin() {
    cancel();
    stop_ = std::stop_source();
    ++numRunningJobs;
    return stop_.get_token();
}

}  // namespace henge
