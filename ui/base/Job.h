#pragma once

#include <functional>
#include <memory>
#include <stop_token>
#include <utility>

namespace henge {

void runOnWorker(std::function<void()> work);
void runOnGuiThread(std::function<void()> action);

/// Whether any Job still owes its result.
bool isAnyJobRunning();

/// Call once the window is gone, before the application object is.
void waitForWorkers();

/// One line of blocking work, owned and called by the GUI thread. The newest request wins: starting again, cancelling
/// or destroying asks the work under way to stop, never waits for it, and throws its result away.
class Job {
public:
    Job() = default;
    Job(const Job&) = delete;
    Job& operator=(const Job&) = delete;
    ~Job() { cancel(); }

    /// `work(stop)` runs on a worker, and must own all that it touches. `done(result)` runs on the GUI thread.
    template <class Work, class Done>
    void start(Work work, Done done) {
        runOnWorker([this, stop = begin(), work = std::move(work), done = std::move(done)] {
            auto result = std::make_shared<decltype(work(stop))>(work(stop));
            runOnGuiThread([this, stop, done, result = std::move(result)] {
                if (stop.stop_requested()) return;
                cancel();
                done(std::move(*result));
            });
        });
    }

    void cancel();
    bool isRunning() const { return stop_.stop_possible(); }

private:
    std::stop_token begin();

    std::stop_source stop_{std::nostopstate};
};

}  // namespace henge
