#pragma once

#include <memory>
#include <span>
#include <unordered_map>
#include <vector>

#include "core/query/kernels/Kernels.h"
#include "core/segment/Column.h"

namespace henge {

struct RowRange {
    uint32_t begin = 0;
    uint32_t end = 0;

    uint32_t size() const { return end - begin; }
    uint32_t firstBlock() const { return begin / kBlockRows; }
    uint32_t endBlock() const { return begin == end ? firstBlock() : (end - 1) / kBlockRows + 1; }

    /// The part of this range that lies in a block.
    RowSet within(uint32_t block, const RowMask* mask) const {
        const uint32_t first = block * kBlockRows;
        return {block, std::max(begin, first) - first, std::min(end - first, kBlockRows), mask};
    }
};

/// The ids of each row in a block of a multi-value column.
struct IdLists {
    uint32_t block = UINT32_MAX;
    std::vector<uint32_t> starts;
    std::vector<uint32_t> ids;

    std::span<const uint32_t> operator[](uint32_t row) const {
        return {ids.data() + starts[row], ids.data() + starts[row + 1]};
    }
};

/// One thread's access to columns. All that changes during a scan is here, so bound filters and aggregators are
/// immutable and shared. A block stays valid until another block of the same column is read.
class BlockReader {
public:
    const Block& block(const Column& column, uint32_t index) { return cursor(*column.values).block(index); }
    const IdLists& idLists(const Column& column, uint32_t index);

    /// A mask that `owner` keeps between calls, and the block that it was last made for.
    struct KeptMask {
        uint32_t block = UINT32_MAX;
        RowMask mask;
    };
    KeptMask& keptMask(const void* owner) { return masks_[owner]; }

private:
    BlockCursor& cursor(const Sequence& sequence);
    void appendRange(const Sequence& sequence, RowRange range, std::vector<uint32_t>& out);

    std::vector<std::unique_ptr<BlockCursor>> cursors_;
    std::unordered_map<const Column*, IdLists> idLists_;
    std::unordered_map<const void*, KeptMask> masks_;
};

}  // namespace henge
