#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <unordered_map>
#include <vector>

#include "core/base/Time.h"
#include "core/segment/Block.h"

namespace henge {

class HotBudget;

/// The decoded blocks of one sequence. Any thread may call.
class HotBlocks {
public:
    HotBlocks(HotBudget& budget, size_t numBlocks) : budget_(budget), slots_(numBlocks) {}
    ~HotBlocks();

    const Block* find(uint32_t index) const {
        return slots_[index].isReady.load(std::memory_order_acquire) ? &slots_[index].block : nullptr;
    }

    /// Keeps a copy of `block`, if the budget allows.
    void offer(uint32_t index, const Block& block);

private:
    struct Slot {
        std::atomic<bool> isReady;
        std::atomic<bool> isClaimed;
        Block block;
        std::unique_ptr<uint64_t[]> storage;
    };

    HotBudget& budget_;
    std::vector<Slot> slots_;
    std::atomic<int64_t> numBytes_ = 0;
};

/// Bounds the memory of all decoded blocks. When it is spent, the sequences unused for longest make room, but only
/// those that have been idle a while: a scan larger than the budget must not evict what it will read next time.
class HotBudget {
public:
    struct Use {
        int64_t numBytes;
        int64_t maxBytes;
        int64_t numHits;
        int64_t numMisses;
    };

    explicit HotBudget(int64_t maxBytes, Millis minIdleTime = 10 * kSecond)
        : maxBytes_(maxBytes), minIdleTime_(minIdleTime) {}

    /// The blocks of `owner`, which are not evicted while the pointer is held.
    std::shared_ptr<HotBlocks> pin(const void* owner, size_t numBlocks);
    void forget(const void* owner);

    /// Whether another block would fit, after any eviction that is due.
    bool hasRoom();

    void count(int64_t numHits, int64_t numMisses);
    Use use() const { return {numBytes_, maxBytes_, numHits_, numMisses_}; }

private:
    friend class HotBlocks;

    struct Entry {
        std::shared_ptr<HotBlocks> blocks;
        double lastUsedAt = 0;
    };

    bool reserve(int64_t numBytes);
    void evictIdle();

    const int64_t maxBytes_;
    const Millis minIdleTime_;
    const Stopwatch clock_;
    std::atomic<int64_t> numBytes_ = 0;
    std::atomic<int64_t> numHits_ = 0;
    std::atomic<int64_t> numMisses_ = 0;
    std::atomic<double> nextEvictionAt_ = 0;
    std::mutex mutex_;
    std::unordered_map<const void*, Entry> entries_;
};

}  // namespace henge
