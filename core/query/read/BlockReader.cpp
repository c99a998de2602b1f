#include "core/query/read/BlockReader.h"

namespace henge {

BlockCursor& BlockReader::cursor(const Sequence& sequence) {
    for (const auto& cursor : cursors_) {
        if (&cursor->sequence() == &sequence) return *cursor;
    }
    return *cursors_.emplace_back(std::make_unique<BlockCursor>(sequence));
}

void BlockReader::appendRange(const Sequence& sequence, RowRange range, std::vector<uint32_t>& out) {
    for (uint32_t index = range.firstBlock(); index < range.endBlock(); ++index) {
        const RowSet part = range.within(index, nullptr);
        const RowList rows{index, part.begin, part.end - part.begin};
        out.resize(out.size() + rows.size);
        readIds(cursor(sequence).block(index), rows, 0, out.data() + out.size() - rows.size);
    }
}

const IdLists& BlockReader::idLists(const Column& column, uint32_t index) {
    IdLists& lists = idLists_[&column];
    if (lists.block == index) return lists;
    lists.block = UINT32_MAX;
    lists.starts.clear();
    lists.ids.clear();
    const uint32_t firstRow = index * kBlockRows;
    appendRange(*column.rowStarts, {firstRow, std::min(firstRow + kBlockRows, column.numRows()) + 1}, lists.starts);
    if (!std::ranges::is_sorted(lists.starts)) fail(ErrorCode::kCorrupt, "its multi-value rows are out of order");
    const uint32_t firstId = lists.starts.front();
    appendRange(*column.values, {firstId, lists.starts.back()}, lists.ids);
    for (uint32_t& start : lists.starts) start -= firstId;
    lists.block = index;
    return lists;
}

}  // namespace henge
