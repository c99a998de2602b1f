#pragma once

#include <condition_variable>
#include <functional>
#include <list>
#include <memory>
#include <mutex>
#include <thread>
#include <unordered_map>

#include "core/base/Result.h"
#include "core/model/ClusterSnapshot.h"

namespace henge {

struct LoadOrder {
    SegmentAction action = SegmentAction::kLoad;
    /// Orders for one subject run one at a time, in turn.
    std::string subject;
    std::optional<SegmentId> segment;
    int64_t numBytes = -1;
    /// Does the job, or throws. It reports its bytes done and in all through a function that throws if the queue is
    /// stopping.
    std::function<void(const std::function<void(int64_t, int64_t)>&)> work;
};

/// Runs loads and drops on threads of its own, and keeps the reasons for failures. Drops have a thread to themselves,
/// so none waits for other segments' downloads. Any thread may call.
class LoadQueue {
public:
    struct Job;
    using Ticket = std::shared_ptr<Job>;

    /// `onChange` is called from any thread, with no lock held, whenever `entries` may have changed.
    LoadQueue(size_t numThreads, std::function<void()> onChange);
    ~LoadQueue() { stop(); }

    /// Abandons what is waiting, and interrupts what is under way and waits for it.
    void stop();

    /// An order that repeats an unfinished one joins it.
    Ticket submit(LoadOrder order);

    /// Empty while it is unfinished.
    std::optional<Result<>> outcome(const Ticket& ticket) const;
    /// False if none has finished in that time.
    bool waitForAny(const std::vector<Ticket>& tickets, Millis timeout) const;
    void waitForAll(const std::vector<Ticket>& tickets, Millis timeout) const;
    void waitUntilIdle(Millis timeout = 365 * kDay) const;

    /// Failures, then what is under way, then what waits. `server` is left empty.
    std::vector<QueueEntry> entries() const;
    void retryFailures();
    void clearFailures();

private:
    static constexpr size_t kMaxFailuresKept = 1000;

    void serve(std::list<Ticket>& waiting);
    void run(const Ticket& job);

    const std::function<void()> onChange_;
    mutable std::mutex mutex_;
    mutable std::condition_variable changed_;
    std::list<Ticket> waitingLoads_;
    std::list<Ticket> waitingDrops_;
    std::list<Ticket> working_;
    std::list<Ticket> failed_;
    std::unordered_map<std::string, Ticket> latestBySubject_;
    bool isStopping_ = false;
    std::vector<std::jthread> threads_;
};

}  // namespace henge
