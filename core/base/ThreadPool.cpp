#include "core/base/ThreadPool.h"

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <mutex>
#include <thread>
#include <vector>

#include "core/base/WorkMeter.h"

namespace henge {

namespace {

struct Job {
    const std::function<void()>& work;
    size_t numWanted;
    std::atomic<size_t> numHelping = 0;
    std::exception_ptr error;
    WorkMeter* meter = WorkMeter::current();
};

/// Waking a sleeping thread costs more than the gap between two stages of a query, so waiting starts with a spin.
template <class Condition>
void spinBriefly(Condition isMet) {
    const auto until = std::chrono::steady_clock::now() + std::chrono::microseconds(100);
    while (!isMet() && std::chrono::steady_clock::now() < until) std::this_thread::yield();
}

}  // namespace

struct ThreadPool::State {
    void run(Job& job) {
        try {
            job.work();
        } catch (...) {
            const std::scoped_lock lock(mutex);
            if (!job.error) job.error = std::current_exception();
        }
    }

    void withdraw(Job* job) {
        std::erase(jobs, job);
        hasJobs = !jobs.empty();
    }

    void help() {
        while (true) {
            spinBriefly([&] { return hasJobs.load(); });
            std::unique_lock lock(mutex);
            jobPosted.wait(lock, [&] { return isStopping || !jobs.empty(); });
            if (isStopping) return;
            Job* job = jobs.front();
            ++job->numHelping;
            if (--job->numWanted == 0) withdraw(job);
            lock.unlock();
            {
                const WorkMeter::Shift shift(job->meter);
                run(*job);
            }
            lock.lock();
            if (--job->numHelping == 0) helperLeft.notify_all();
        }
    }

    std::mutex mutex;
    std::condition_variable jobPosted;
    std::condition_variable helperLeft;
    std::vector<Job*> jobs;
    std::atomic<bool> hasJobs = false;
    bool isStopping = false;
    std::vector<std::thread> helpers;
};

ThreadPool::ThreadPool(size_t numThreads) : state_(std::make_unique<State>()) {
    for (size_t i = 1; i < numThreads; ++i) state_->helpers.emplace_back([state = state_.get()] { state->help(); });
}

ThreadPool::~ThreadPool() {
    {
        const std::scoped_lock lock(state_->mutex);
        state_->isStopping = true;
    }
    state_->jobPosted.notify_all();
    for (std::thread& helper : state_->helpers) helper.join();
}

size_t ThreadPool::numThreads() const { return state_->helpers.size() + 1; }

void ThreadPool::runOnWorkers(size_t maxWorkers, const std::function<void()>& work) {
    const size_t numWorkers = std::min(maxWorkers, numThreads());
    if (numWorkers <= 1) return work();
    Job job{work, numWorkers - 1};
    std::unique_lock lock(state_->mutex);
    state_->jobs.push_back(&job);
    state_->hasJobs = true;
    lock.unlock();
    state_->jobPosted.notify_all();
    state_->run(job);

    lock.lock();
    state_->withdraw(&job);
    lock.unlock();
    const auto isDone = [&] { return job.numHelping == 0; };
    spinBriefly(isDone);
    lock.lock();
    state_->helperLeft.wait(lock, isDone);
    if (job.error) std::rethrow_exception(job.error);
}

void ThreadPool::forEach(size_t numTasks, const std::function<void(size_t)>& task) {
    std::atomic<size_t> next = 0;
    runOnWorkers(numTasks, [&] {
        try {
            for (size_t index = next++; index < numTasks; index = next++) task(index);
        } catch (...) {
            next = numTasks;
            throw;
        }
    });
}

}  // namespace henge
