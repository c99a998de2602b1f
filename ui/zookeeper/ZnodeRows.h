#pragma once

#include "core/operations/zookeeper/BufferLimit.h"
#include "core/operations/zookeeper/ZnodeView.h"
#include "ui/models/Rows.h"

namespace henge {

/// The open part of ZooKeeper's tree, as the indented lines of a table.
class ZnodeRows final : public Rows {
public:
    enum Column : uint8_t { kName, kMeaning, kOwner, kChildren, kData, kBuffer };

    ZnodeRows(ZnodeView view, BufferLimit limit) : view_(std::move(view)), limit_(limit) {}

    static std::vector<TableColumn> columns();

    const ZnodeView& view() const { return view_; }
    const ZnodeOutline::Line& line(int row) const { return view_.outline->lines()[row]; }

    int size() const override { return static_cast<int>(view_.outline->lines().size()); }
    Cell cell(int row, int column) const override;
    Subject subject(int row) const override;
    /// Keeps the tree's order. A filter leaves the lines whose path holds its text, and the folders above them.
    std::vector<int> arrange(const Arrangement& arrangement, const std::stop_token& stop) const override;
    std::vector<int> positionsOf(const Rows& earlier) const override;

private:
    std::string key(int row) const override { return line(row).path(); }
    Cell nameCell(const ZnodeOutline::Line& line) const;
    Cell meaningCell(const ZnodeOutline::Line& line) const;
    Cell ownerCell(const ZnodeStat& stat) const;
    Cell bufferCell(const ZnodeStat& stat) const;

    ZnodeView view_;
    BufferLimit limit_;
};

/// "0x10000a3c5e20004", as ZooKeeper's logs write it.
QString sessionText(int64_t session);

}  // namespace henge
