#pragma once

#include <atomic>
#include <cstdint>

namespace henge {

/// Where the bytes that a piece of work read came from.
struct QueryReads {
    /// Blocks that were in memory already decoded.
    int64_t hotBytes = 0;
    /// Stored blocks that the kernel had in RAM.
    int64_t pageCacheBytes = 0;
    /// What the kernel fetched, its read-ahead included.
    int64_t diskBytes = 0;

    int64_t memoryBytes() const { return hotBytes + pageCacheBytes; }
};

/// Adds up what one job costs on all the threads that work on it. A ThreadPool hands it on to its helpers.
class WorkMeter {
public:
    /// Charges this thread's work to `meter`, which may be null, for as long as it lives.
    class Shift {
    public:
        explicit Shift(WorkMeter* meter);
        Shift(const Shift&) = delete;
        Shift& operator=(const Shift&) = delete;
        ~Shift();

    private:
        WorkMeter* previous_;
    };

    /// Null if this thread's work is not metered.
    static WorkMeter* current();

    void addBlocks(int64_t hotBytes, int64_t mappedBytes);

    // These hold only the shifts that have ended.
    QueryReads reads() const;
    int64_t cpuMicros() const { return cpuMicros_; }

private:
    void chargeThread(int64_t sign);

    std::atomic<int64_t> hotBytes_ = 0;
    std::atomic<int64_t> mappedBytes_ = 0;
    std::atomic<int64_t> diskBytes_ = 0;
    std::atomic<int64_t> cpuMicros_ = 0;
};

}  // namespace henge
