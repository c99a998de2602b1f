#include "core/base/EventLoop.h"

#include <condition_variable>
#include <map>
#include <mutex>
#include <thread>

namespace henge {

struct EventLoop::State {
    using Clock = std::chrono::steady_clock;

    void run() {
        std::unique_lock lock(mutex);
        while (!isStopping) {
            if (tasks.empty()) {
                changed.wait(lock);
            } else if (const Clock::time_point due = tasks.begin()->first; due > Clock::now()) {
                changed.wait_until(lock, due);
            } else {
                auto task = tasks.extract(tasks.begin());
                lock.unlock();
                task.mapped()();
                task = {};
                lock.lock();
            }
        }
    }

    std::mutex mutex;
    std::condition_variable changed;
    std::multimap<Clock::time_point, Task> tasks;
    bool isStopping = false;
    std::thread thread;
};

EventLoop::EventLoop() : state_(std::make_unique<State>()) {
    state_->thread = std::thread([state = state_.get()] { state->run(); });
}

EventLoop::~EventLoop() { stop(); }

void EventLoop::postAfter(Millis delay, Task task) {
    const std::scoped_lock lock(state_->mutex);
    if (state_->isStopping) return;
    state_->tasks.emplace(State::Clock::now() + std::chrono::milliseconds(delay), std::move(task));
    state_->changed.notify_one();
}

void EventLoop::stop() {
    {
        const std::scoped_lock lock(state_->mutex);
        state_->isStopping = true;
        state_->changed.notify_one();
    }
    if (state_->thread.joinable()) state_->thread.join();
    state_->tasks.clear();
}

}  // namespace henge
