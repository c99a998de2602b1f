#pragma once

#include "ui/widgets/DataTable.h"
#include "ui/zookeeper/ZnodeRows.h"

namespace henge {

/// A table of ZnodeRows that opens and closes as a tree does. A QTreeView lays out every child of an open folder on the
/// GUI thread, which is too slow for 100,000.
class ZnodeTree final : public DataTable {
    Q_OBJECT

public:
    ZnodeTree();

    /// Starts afresh, with the folders open that tell most about a cluster.
    void restart(const std::string& basePath);
    /// Opens the folders above `path`, and selects it once it shows.
    void reveal(const std::string& path);
    ZnodeInterest interest() const;

signals:
    void interestChanged();

private:
    void keyPressEvent(QKeyEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    const ZnodeRows& shown() const { return static_cast<const ZnodeRows&>(*rows().shownRows()); }
    std::string pathAt(int row) const { return shown().line(rows().sourceRow(row)).path(); }
    void setOpen(const std::string& path, bool isOpen);
    void noteSelection();

    ZnodeInterest interest_;
    bool isRevealing_ = false;
    bool isSecondClick_ = false;
};

}  // namespace henge
