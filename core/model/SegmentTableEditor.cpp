#include "core/model/SegmentTableEditor.h"

#include <algorithm>
#include <iterator>

namespace henge {

namespace {

using Chunk = SegmentTable::Chunk;

/// Chunks grow by this much, since doubling would waste up to half of a large table's memory.
constexpr size_t kSpareRows = 8;

}  // namespace

SegmentTableEditor::SegmentTableEditor(const SegmentTable& table) {
    // A published chunk is copied before any edit.
    for (const auto& chunk : table.chunks())
        slots_.push_back({std::const_pointer_cast<SegmentTable::Chunk>(chunk), true});
}

size_t SegmentTableEditor::slotOf(const SegmentId& id) const {
    return std::ranges::partition_point(slots_, [&](const Slot& slot) { return slot.rows->back().id < id; }) -
           slots_.begin();
}

Chunk& SegmentTableEditor::writable(size_t slot) {
    if (slots_[slot].isPublished) slots_[slot] = {std::make_shared<Chunk>(*slots_[slot].rows)};
    return *slots_[slot].rows;
}

const SegmentRow* SegmentTableEditor::find(const SegmentId& id) const {
    const size_t slot = slotOf(id);
    if (slot == slots_.size()) return nullptr;
    const auto row = std::ranges::lower_bound(*slots_[slot].rows, id, {}, &SegmentRow::id);
    return row->id == id ? &*row : nullptr;
}

void SegmentTableEditor::put(SegmentRow row) {
    size_t slot = slotOf(row.id);
    if (slot == slots_.size()) {
        if (slots_.empty() || slots_.back().rows->size() == kMaxChunkRows)
            slots_.push_back({std::make_shared<Chunk>()});
        slot = slots_.size() - 1;
    }
    Chunk& rows = writable(slot);
    const size_t position = std::ranges::lower_bound(rows, row.id, {}, &SegmentRow::id) - rows.begin();
    if (position < rows.size() && rows[position].id == row.id) {
        rows[position] = std::move(row);
        return;
    }
    if (rows.size() == rows.capacity()) rows.reserve(rows.size() + kSpareRows);
    rows.insert(rows.begin() + position, std::move(row));
    if (rows.size() <= kMaxChunkRows) return;

    const auto middle = rows.begin() + kMaxChunkRows / 2;
    auto upper = std::make_shared<Chunk>(std::make_move_iterator(middle), std::make_move_iterator(rows.end()));
    rows.erase(middle, rows.end());
    rows.shrink_to_fit();
    slots_.insert(slots_.begin() + slot + 1, {std::move(upper)});
}

void SegmentTableEditor::erase(const SegmentId& id) {
    if (!find(id)) return;
    const size_t slot = slotOf(id);
    Chunk& rows = writable(slot);
    rows.erase(std::ranges::lower_bound(rows, id, {}, &SegmentRow::id));
    if (slot > 0 && !rows.empty() && slots_[slot - 1].rows->size() + rows.size() <= kMaxChunkRows / 2) {
        std::ranges::move(rows, std::back_inserter(writable(slot - 1)));
        rows.clear();
    }
    if (rows.empty()) slots_.erase(slots_.begin() + slot);
}

void SegmentTableEditor::forEach(std::optional<Name> dataSource,
                                 const std::function<void(const SegmentRow&)>& visit) const {
    const size_t first = dataSource ? slotOf({*dataSource, {INT64_MIN, INT64_MIN}}) : 0;
    for (size_t slot = first; slot < slots_.size(); ++slot) {
        const Chunk& rows = *slots_[slot].rows;
        if (dataSource && *dataSource < rows.front().id.dataSource) return;
        for (const SegmentRow& row : rows) {
            if (!dataSource || row.id.dataSource == *dataSource) visit(row);
        }
    }
}

SegmentTable SegmentTableEditor::publish() {
    SegmentTable table;
    table.chunks_.reserve(slots_.size());
    table.ends_.reserve(slots_.size());
    for (Slot& slot : slots_) {
        slot.isPublished = true;
        table.ends_.push_back(table.size() + slot.rows->size());
        table.chunks_.push_back(slot.rows);
    }
    return table;
}

}  // namespace henge
