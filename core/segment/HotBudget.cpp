#include "core/segment/HotBudget.h"

#include <algorithm>
#include <cstring>

namespace henge {

namespace {

constexpr int64_t kMaxBlockBytes = 8 * int64_t{kBlockRows} + sizeof(RowMask);

}  // namespace

HotBlocks::~HotBlocks() { budget_.numBytes_ -= numBytes_; }

void HotBlocks::offer(uint32_t index, const Block& block) {
    // A short block is read by whole vectors, so it keeps its padding up to the next 64 rows.
    const size_t numDataWords = (block.numRows + size_t{63}) / 64 * 8 * block.width;
    const size_t numWords = numDataWords + (block.nulls ? kBlockWords : 0);
    const auto numBytes = static_cast<int64_t>(8 * numWords);
    Slot& slot = slots_[index];
    if (slot.isClaimed.exchange(true)) return;
    if (!budget_.reserve(numBytes)) {
        slot.isClaimed = false;
        return;
    }
    numBytes_ += numBytes;
    slot.storage = std::make_unique_for_overwrite<uint64_t[]>(numWords);
    slot.block = block;
    slot.block.data = std::memcpy(slot.storage.get(), block.data, 8 * numDataWords);
    if (block.nulls) {
        slot.block.nulls = slot.storage.get() + numDataWords;
        std::copy_n(block.nulls, kBlockWords, slot.storage.get() + numDataWords);
    }
    slot.isReady.store(true, std::memory_order_release);
}

std::shared_ptr<HotBlocks> HotBudget::pin(const void* owner, size_t numBlocks) {
    const std::scoped_lock lock(mutex_);
    Entry& entry = entries_[owner];
    if (!entry.blocks) entry.blocks = std::make_shared<HotBlocks>(*this, numBlocks);
    entry.lastUsedAt = clock_.elapsedMillis();
    return entry.blocks;
}

void HotBudget::forget(const void* owner) {
    std::unique_lock lock(mutex_);
    const auto freedAfterUnlocking = entries_.extract(owner);
    lock.unlock();
}

bool HotBudget::hasRoom() {
    const auto fits = [&] { return numBytes_ + kMaxBlockBytes <= maxBytes_; };
    if (!fits() && clock_.elapsedMillis() >= nextEvictionAt_) evictIdle();
    return fits();
}

bool HotBudget::reserve(int64_t numBytes) {
    int64_t used = numBytes_;
    while (used + numBytes <= maxBytes_) {
        if (numBytes_.compare_exchange_weak(used, used + numBytes)) return true;
    }
    return false;
}

void HotBudget::evictIdle() {
    const std::scoped_lock lock(mutex_);
    const double time = clock_.elapsedMillis();
    const auto minIdleTime = static_cast<double>(minIdleTime_);
    std::vector<std::pair<double, const void*>> idle;
    for (const auto& [owner, entry] : entries_) {
        if (entry.blocks.use_count() == 1 && time - entry.lastUsedAt >= minIdleTime) {
            idle.emplace_back(entry.lastUsedAt, owner);
        }
    }
    std::ranges::sort(idle);
    const int64_t target = maxBytes_ - std::max(maxBytes_ / 8, kMaxBlockBytes);
    for (const auto& [lastUsedAt, owner] : idle) {
        if (numBytes_ <= target) return;
        entries_.erase(owner);
    }
    nextEvictionAt_ = time + minIdleTime / 10;
}

void HotBudget::count(int64_t numHits, int64_t numMisses) {
    numHits_ += numHits;
    numMisses_ += numMisses;
}

}  // namespace henge
