#pragma once

#include "core/diagnosis/search/SegmentSearch.h"
#include "ui/models/Rows.h"

namespace henge {

/// A snapshot's segments as a table, with a column for each SegmentField.
class SegmentRows final : public Rows {
public:
    static std::vector<TableColumn> columns();
    static constexpr int columnOf(SegmentField field) { return static_cast<int>(field); }

    explicit SegmentRows(std::shared_ptr<const ClusterSnapshot> snapshot, const SegmentScope& scope = {})
        : search_(std::move(snapshot), scope) {}

    const SegmentSearch& search() const { return search_; }
    const SegmentRow& at(int row) const { return search_.snapshot().segments[row]; }
    int size() const override { return static_cast<int>(search_.snapshot().segments.size()); }
    Cell cell(int row, int column) const override;
    Subject subject(int row) const override { return at(row).id; }
    std::vector<int> arrange(const Arrangement& arrangement, const std::stop_token& stop) const override;
    std::vector<int> positionsOf(const Rows& earlier) const override;

private:
    SegmentSearch search_;
};

}  // namespace henge
