#include "core/node/LoadQueue.h"

#include <algorithm>

#include "core/base/Log.h"

namespace henge {

struct LoadQueue::Job {
    LoadOrder order;
    /// The order before it for the same subject, until this one starts.
    Ticket previous;
    Millis submittedAt = now();
    std::optional<double> progress;
    std::optional<Result<>> outcome;
};

LoadQueue::LoadQueue(size_t numThreads, std::function<void()> onChange) : onChange_(std::move(onChange)) {
    threads_.reserve(numThreads + 1);
    for (size_t i = 0; i < numThreads; ++i) threads_.emplace_back([this] { serve(waitingLoads_); });
    threads_.emplace_back([this] { serve(waitingDrops_); });
}

void LoadQueue::stop() {
    std::unique_lock lock(mutex_);
    isStopping_ = true;
    changed_.notify_all();
    lock.unlock();
    threads_.clear();
}

LoadQueue::Ticket LoadQueue::submit(LoadOrder order) {
    std::unique_lock lock(mutex_);
    Ticket& latest = latestBySubject_[order.subject];
    if (latest && latest->order.action == order.action) return latest;
    std::erase_if(failed_, [&](const Ticket& job) { return job->order.subject == order.subject; });
    std::list<Ticket>& waiting = order.action == SegmentAction::kLoad ? waitingLoads_ : waitingDrops_;
    Ticket job = latest = waiting.emplace_back(std::make_shared<Job>(Job{std::move(order), latest}));
    changed_.notify_all();
    lock.unlock();
    onChange_();
    return job;
}

void LoadQueue::serve(std::list<Ticket>& waiting) {
    const auto canStart = [](const Ticket& job) { return !job->previous || job->previous->outcome; };
    while (true) {
        std::unique_lock lock(mutex_);
        auto next = waiting.end();
        changed_.wait(lock,
                      [&] { return isStopping_ || (next = std::ranges::find_if(waiting, canStart)) != waiting.end(); });
        if (isStopping_) return;
        const Ticket job = *next;
        job->previous.reset();
        working_.splice(working_.end(), waiting, next);
        lock.unlock();
        run(job);
    }
}

void LoadQueue::run(const Ticket& job) {
    onChange_();
    Result<> outcome = attempt([&] {
        job->order.work([&](int64_t numDone, int64_t numBytes) {
            std::unique_lock lock(mutex_);
            if (isStopping_) fail(ErrorCode::kCancelled, "The node is stopping.");
            job->order.numBytes = numBytes;
            job->progress = static_cast<double>(numDone) / static_cast<double>(std::max<int64_t>(numBytes, 1));
            lock.unlock();
            onChange_();
        });
    });
    if (!outcome)
        logWarning("Cannot {} {}. {}", actionName(job->order.action), job->order.subject, outcome.error().message);

    std::unique_lock lock(mutex_);
    working_.remove(job);
    if (latestBySubject_[job->order.subject] == job) latestBySubject_.erase(job->order.subject);
    if (!outcome) failed_.push_back(job);
    if (failed_.size() > kMaxFailuresKept) failed_.pop_front();
    job->outcome = std::move(outcome);
    changed_.notify_all();
    lock.unlock();
    onChange_();
}

std::optional<Result<>> LoadQueue::outcome(const Ticket& ticket) const {
    const std::scoped_lock lock(mutex_);
    return ticket->outcome;
}

bool LoadQueue::waitForAny(const std::vector<Ticket>& tickets, Millis timeout) const {
    std::unique_lock lock(mutex_);
    return changed_.wait_for(lock, std::chrono::milliseconds(timeout), [&] {
        return std::ranges::any_of(tickets, [](const Ticket& job) { return job->outcome.has_value(); });
    });
}

void LoadQueue::waitForAll(const std::vector<Ticket>& tickets, Millis timeout) const {
    std::unique_lock lock(mutex_);
    changed_.wait_for(lock, std::chrono::milliseconds(timeout), [&] {
        return std::ranges::all_of(tickets, [](const Ticket& job) { return job->outcome.has_value(); });
    });
}

void LoadQueue::waitUntilIdle(Millis timeout) const {
    std::unique_lock lock(mutex_);
    changed_.wait_for(lock, std::chrono::milliseconds(timeout),
                      [&] { return waitingLoads_.empty() && waitingDrops_.empty() && working_.empty(); });
}

std::vector<QueueEntry> LoadQueue::entries() const {
    using Stage = QueueEntry::Stage;
    const std::scoped_lock lock(mutex_);
    std::vector<QueueEntry> entries;
    for (const auto& [jobs, stage] :
         {std::pair(&failed_, Stage::kFailed), std::pair(&working_, Stage::kWorking),
          std::pair(&waitingDrops_, Stage::kQueued), std::pair(&waitingLoads_, Stage::kQueued)}) {
        for (const Ticket& job : *jobs) {
            const LoadOrder& order = job->order;
            entries.push_back({.action = order.action,
                               .subject = order.subject,
                               .segment = order.segment,
                               .numBytes = order.numBytes,
                               .stage = stage,
                               .progress = stage == Stage::kWorking ? job->progress : std::nullopt,
                               .failure = stage == Stage::kFailed ? job->outcome->error().message : "",
                               .firstSeenAt = job->submittedAt});
        }
    }
    return entries;
}

void LoadQueue::retryFailures() {
    std::unique_lock lock(mutex_);
    const std::list<Ticket> failed = std::exchange(failed_, {});
    lock.unlock();
    for (const Ticket& job : failed) submit(job->order);
}

void LoadQueue::clearFailures() {
    std::unique_lock lock(mutex_);
    failed_.clear();
    lock.unlock();
    onChange_();
}

}  // namespace henge
