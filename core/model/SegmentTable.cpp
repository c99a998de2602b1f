#include "core/model/SegmentTable.h"

#include <algorithm>

namespace henge {

const SegmentRow& SegmentTable::operator[](size_t index) const {
    const size_t chunk = std::ranges::upper_bound(ends_, index) - ends_.begin();
    return (*chunks_[chunk])[index - (chunk == 0 ? 0 : ends_[chunk - 1])];
}

const SegmentRow* SegmentTable::find(const SegmentId& id) const {
    const auto chunk = std::ranges::partition_point(chunks_, [&](const auto& rows) { return rows->back().id < id; });
    if (chunk == chunks_.end()) return nullptr;
    const SegmentRow& row = *std::ranges::lower_bound(**chunk, id, {}, &SegmentRow::id);
    return row.id == id ? &row : nullptr;
}

}  // namespace henge
