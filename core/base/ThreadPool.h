#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>

namespace henge {

/// Spreads one caller's work over the cores. The caller always works too, so a small job never waits behind a
/// large one. Any number of threads may call at once. The first exception thrown reaches the caller.
class ThreadPool {
public:
    /// Ranks the jobs that this thread starts while it lives; without one they rank 0. Between two tasks, helpers
    /// leave for a job of higher rank. The caller stands back for it too, but only after a turn of 10 ms and for at
    /// most 100 ms, so short work does not wait and long work does not starve.
    class Priority {
    public:
        explicit Priority(int32_t rank);
        Priority(const Priority&) = delete;
        Priority& operator=(const Priority&) = delete;
        ~Priority();

    private:
        friend class ThreadPool;

        int32_t rank_;
        std::chrono::steady_clock::time_point turnEnd_;
        Priority* previous_;
    };

    /// `numThreads` counts the caller.
    explicit ThreadPool(size_t numThreads);
    ~ThreadPool();

    size_t numThreads() const;

    void forEach(size_t numTasks, const std::function<void(size_t)>& task);

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace henge
