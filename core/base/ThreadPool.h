#pragma once

#include <cstddef>
#include <functional>
#include <memory>

namespace henge {

/// Spreads one caller's work over the cores. The caller always works too, so a small job never waits behind a
/// large one. Any number of threads may call at once. The first exception thrown reaches the caller.
class ThreadPool {
public:
    /// `numThreads` counts the caller.
    explicit ThreadPool(size_t numThreads);
    ~ThreadPool();

    size_t numThreads() const;

    /// Calls `work` here and on up to `maxWorkers - 1` idle threads. Each call takes tasks until none is left.
    void runOnWorkers(size_t maxWorkers, const std::function<void()>& work);

    void forEach(size_t numTasks, const std::function<void(size_t)>& task);

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace henge
