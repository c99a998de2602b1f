#pragma once

#include <functional>
#include <optional>

#include "core/model/SegmentTable.h"

namespace henge {

/// The one writer behind a series of SegmentTables. A row's address holds only until the next edit.
class SegmentTableEditor {
public:
    static constexpr size_t kMaxChunkRows = 128;

    SegmentTableEditor() = default;
    /// Goes on from `table`, which stays as it is.
    explicit SegmentTableEditor(const SegmentTable& table);

    const SegmentRow* find(const SegmentId& id) const;

    /// Adds the row, or replaces the one with its id.
    void put(SegmentRow row);
    void erase(const SegmentId& id);

    /// In order of id: all rows, or those of one datasource. `visit` must not edit.
    void forEach(std::optional<Name> dataSource, const std::function<void(const SegmentRow&)>& visit) const;

    /// The rows as they are now. Later edits leave the result untouched.
    SegmentTable publish();

private:
    struct Slot {
        std::shared_ptr<SegmentTable::Chunk> rows;
        bool isPublished = false;
    };

    /// The first chunk that ends at or after `id`; the number of chunks if there is none.
    size_t slotOf(const SegmentId& id) const;
    SegmentTable::Chunk& writable(size_t slot);

    std::vector<Slot> slots_;
};

}  // namespace henge
