#pragma once

#include <memory>

#include "core/segment/Block.h"
#include "core/segment/StoredValues.h"

namespace henge {

class HotBlocks;
class HotBudget;

/// One stored run of numbers or ids, read by blocks through a BlockCursor.
class Sequence {
public:
    /// `nullBitmap` is Roaring. Ids must be below `idLimit`.
    Sequence(const StoredValues& stored, Bytes nullBitmap, int64_t idLimit, HotBudget& budget)
        : stored_(stored), nullBitmap_(nullBitmap), idLimit_(idLimit), budget_(budget) {}
    Sequence(const Sequence&) = delete;
    Sequence& operator=(const Sequence&) = delete;
    ~Sequence();

    uint32_t size() const { return stored_.size(); }
    uint32_t numBlocks() const { return (size() + kBlockRows - 1) / kBlockRows; }

private:
    friend class BlockCursor;

    StoredValues stored_;
    Bytes nullBitmap_;
    int64_t idLimit_;
    HotBudget& budget_;
};

/// One thread's view of a sequence. It finds blocks among the hot ones, or decodes them from the mapping.
class BlockCursor {
public:
    explicit BlockCursor(const Sequence& sequence);
    ~BlockCursor();

    const Sequence& sequence() const { return sequence_; }

    /// Valid until another block is asked for. Throws kCorrupt.
    const Block& block(uint32_t index) { return index == currentIndex_ ? *current_ : move(index); }

private:
    struct Scratch;

    const Block& move(uint32_t index);
    const Block& decode(uint32_t index);

    const Sequence& sequence_;
    std::shared_ptr<HotBlocks> hot_;
    std::unique_ptr<Scratch> scratch_;
    const Block* current_ = nullptr;
    uint32_t currentIndex_ = UINT32_MAX;
    int64_t numHits_ = 0;
    int64_t numMisses_ = 0;
    int64_t hotBytes_ = 0;
    int64_t mappedBytes_ = 0;
};

}  // namespace henge
