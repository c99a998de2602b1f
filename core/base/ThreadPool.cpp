#include "core/base/ThreadPool.h"

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <mutex>
#include <thread>
#include <utility>
#include <vector>

#include "core/base/WorkMeter.h"

namespace henge {

namespace {

using Clock = std::chrono::steady_clock;

constexpr std::chrono::milliseconds kTurn(10);
constexpr std::chrono::milliseconds kMaxPause(100);
/// Below every rank.
constexpr int64_t kNoJobs = INT64_MIN;

thread_local ThreadPool::Priority* currentPriority = nullptr;

struct Job {
    const std::function<void(size_t)>& task;
    size_t numTasks;
    int32_t rank;
    WorkMeter* meter = WorkMeter::current();
    std::atomic<size_t> nextTask = 0;
    std::atomic<size_t> numHelping = 0;
    std::exception_ptr error;
};

/// Waking a sleeping thread costs more than the gap between two stages of a query, so waiting starts with a spin.
template <class Condition>
void spinBriefly(Condition isMet) {
    const auto until = Clock::now() + std::chrono::microseconds(100);
    while (!isMet() && Clock::now() < until) std::this_thread::yield();
}

}  // namespace

ThreadPool::Priority::Priority(int32_t rank)
    : rank_(rank), turnEnd_(Clock::now() + kTurn), previous_(std::exchange(currentPriority, this)) {}

ThreadPool::Priority::~Priority() { currentPriority = previous_; }

struct ThreadPool::State {
    void post(Job& job) {
        {
            const std::scoped_lock lock(mutex);
            jobs.push_back(&job);
            topRank = std::max<int64_t>(topRank, job.rank);
        }
        jobPosted.notify_all();
    }

    void withdraw(Job& job) {
        const std::scoped_lock lock(mutex);
        if (std::erase(jobs, &job) == 0) return;
        topRank = jobs.empty() ? kNoJobs : std::ranges::max(jobs, {}, &Job::rank)->rank;
        jobWithdrawn.notify_all();
    }

    /// False, and the job is withdrawn, once no task is left to start.
    bool runNextTask(Job& job) {
        const size_t index = job.nextTask++;
        if (index + 1 >= job.numTasks) withdraw(job);
        if (index >= job.numTasks) return false;
        try {
            job.task(index);
        } catch (...) {
            job.nextTask = job.numTasks;
            const std::scoped_lock lock(mutex);
            if (!job.error) job.error = std::current_exception();
        }
        return true;
    }

    void standBackIfOutranked(Priority& priority) {
        if (topRank <= priority.rank_ || Clock::now() < priority.turnEnd_) return;
        std::unique_lock lock(mutex);
        if (jobWithdrawn.wait_for(lock, kMaxPause, [&] { return topRank <= priority.rank_; })) return;
        priority.turnEnd_ = Clock::now() + kTurn;
    }

    void helpWith(Job& job) {
        const WorkMeter::Shift shift(job.meter);
        // Jobs that its tasks start share its rank. A helper never stands back in them, as it is wanted elsewhere.
        Priority priority(job.rank);
        priority.turnEnd_ = Clock::time_point::max();
        while (topRank <= job.rank && runNextTask(job)) {
        }
    }

    void help() {
        while (true) {
            spinBriefly([&] { return topRank != kNoJobs; });
            std::unique_lock lock(mutex);
            jobPosted.wait(lock, [&] { return isStopping || !jobs.empty(); });
            if (isStopping) return;
            Job* job = std::ranges::min(
                jobs, {}, [](const Job* each) { return std::pair(-int64_t{each->rank}, each->numHelping.load()); });
            ++job->numHelping;
            lock.unlock();
            helpWith(*job);
            lock.lock();
            if (--job->numHelping == 0) helperLeft.notify_all();
        }
    }

    std::mutex mutex;
    std::condition_variable jobPosted;
    std::condition_variable jobWithdrawn;
    std::condition_variable helperLeft;
    /// Those with tasks that nobody has started, and the highest rank among them.
    std::vector<Job*> jobs;
    std::atomic<int64_t> topRank = kNoJobs;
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

void ThreadPool::forEach(size_t numTasks, const std::function<void(size_t)>& task) {
    if (numTasks == 0) return;
    Priority* priority = currentPriority;
    if (priority) state_->standBackIfOutranked(*priority);
    if (numTasks == 1) return task(0);

    Job job{task, numTasks, priority ? priority->rank_ : 0};
    state_->post(job);
    while (state_->runNextTask(job)) {
        if (priority) state_->standBackIfOutranked(*priority);
    }
    const auto isDone = [&] { return job.numHelping == 0; };
    spinBriefly(isDone);
    std::unique_lock lock(state_->mutex);
    state_->helperLeft.wait(lock, isDone);
    if (job.error) std::rethrow_exception(job.error);
}

}  // namespace henge
