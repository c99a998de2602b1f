#pragma once

#include "core/model/ClusterSnapshot.h"
#include "ui/models/Rows.h"

namespace henge {

/// A snapshot's segments as a table. The filter's words must all occur in a segment's id, state or servers, in any
/// case.
class SegmentRows final : public Rows {
public:
    enum Column { kDataSource, kInterval, kPartition, kState, kSize, kServers, kVersion };
    static std::vector<TableColumn> columns();

    explicit SegmentRows(std::shared_ptr<const ClusterSnapshot> snapshot);

    const SegmentRow& at(int row) const { return snapshot_->segments[row]; }
    int size() const override { return static_cast<int>(snapshot_->segments.size()); }
    Cell cell(int row, int column) const override;
    Subject subject(int row) const override { return at(row).id; }
    std::vector<int> arrange(const Arrangement& arrangement, const std::stop_token& stop) const override;
    std::vector<int> positionsOf(const Rows& earlier) const override;

private:
    std::shared_ptr<const ClusterSnapshot> snapshot_;
    bool knowsAllCopies_;
};

}  // namespace henge
