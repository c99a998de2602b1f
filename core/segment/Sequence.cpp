#include "core/segment/Sequence.h"

#include "core/base/WorkMeter.h"
#include "core/segment/HotBudget.h"
#include "core/segment/Packing.h"
#include "core/segment/Roaring.h"

namespace henge {

struct BlockCursor::Scratch {
    uint32_t chunkIndex = UINT32_MAX;
    Block block;
    RowMask nulls;
    alignas(64) std::array<char, StoredValues::kMaxChunkBytes + 8> chunk;
    alignas(64) std::array<uint64_t, kBlockRows> packed;
};

Sequence::~Sequence() { budget_.forget(this); }

BlockCursor::BlockCursor(const Sequence& sequence)
    : sequence_(sequence), hot_(sequence.budget_.pin(&sequence, sequence.numBlocks())) {}

BlockCursor::~BlockCursor() {
    sequence_.budget_.count(numHits_, numMisses_);
    if (WorkMeter* meter = WorkMeter::current()) meter->addBlocks(hotBytes_, mappedBytes_);
}

const Block& BlockCursor::move(uint32_t index) {
    currentIndex_ = UINT32_MAX;
    current_ = hot_->find(index);
    ++(current_ ? numHits_ : numMisses_);
    if (current_) {
        hotBytes_ += int64_t{current_->numRows} * current_->width;
    } else {
        current_ = &decode(index);
    }
    currentIndex_ = index;
    return *current_;
}

const Block& BlockCursor::decode(uint32_t index) {
    const StoredValues& stored = sequence_.stored_;
    if (!scratch_) scratch_ = std::make_unique_for_overwrite<Scratch>();
    const uint32_t firstRow = index * kBlockRows;
    const uint32_t numRows = std::min(kBlockRows, stored.size() - firstRow);
    if (const uint32_t chunk = firstRow / stored.chunkSize(); chunk != scratch_->chunkIndex) {
        scratch_->chunkIndex = UINT32_MAX;
        stored.decode(chunk, scratch_->chunk.data());
        mappedBytes_ += stored.numStoredBytes(chunk);
        scratch_->chunkIndex = chunk;
    }
    char* values = scratch_->chunk.data() + size_t{firstRow % stored.chunkSize()} * stored.width();
    void* space = scratch_->packed.data();

    RowMask& nulls = scratch_->nulls;
    nulls.fill(0);
    addRoaringRows(sequence_.nullBitmap_, firstRow, nulls);

    const bool willKeep = sequence_.budget_.hasRoom();
    Block& block = scratch_->block;
    switch (stored.kind()) {
        case StoredValues::Kind::kLong: block = packLongs(reinterpret_cast<int64_t*>(values), numRows, space); break;
        case StoredValues::Kind::kId:
            block = packIds(values, stored.width(), numRows, space);
            if (block.max >= sequence_.idLimit_) fail(ErrorCode::kCorrupt, "an id lies outside its dictionary");
            break;
        case StoredValues::Kind::kFloat:
            block = {.data = values, .numRows = numRows, .form = Block::Form::kFloat, .width = 4};
            break;
        case StoredValues::Kind::kDouble:
            // Scaling costs more than one scan saves, so it is only for blocks that stay.
            block = willKeep ? packAsDecimals(reinterpret_cast<double*>(values), numRows, space) : Block();
            if (!block.data) block = {.data = values, .numRows = numRows, .form = Block::Form::kDouble};
    }
    if (!isEmpty(nulls)) block.nulls = nulls.data();
    if (willKeep) hot_->offer(index, block);
    return block;
}

}  // namespace henge
