#include "ui/zookeeper/ZnodeTree.h"

#include <QHeaderView>
#include <QKeyEvent>
#include <QScrollBar>

namespace henge {

ZnodeTree::ZnodeTree() : DataTable("znodeTree", ZnodeRows::columns()) {
    setSortingEnabled(false);
    horizontalHeader()->setSectionsClickable(false);
    setSelectionMode(SingleSelection);
    setSpareColumns({"Data", "Of the buffer", "Children", "What it is"});
    connect(this, &DataTable::selectionRenewed, this, &ZnodeTree::noteSelection);
    connect(verticalScrollBar(), &QScrollBar::valueChanged, this, &ZnodeTree::interestChanged);
}

void ZnodeTree::restart(const std::string& basePath) {
    interest_ = {};
    interest_.openDownTo(basePath + "/coordinator/_COORDINATOR");
    if (!basePath.empty()) reveal(basePath);
}

void ZnodeTree::reveal(const std::string& path) {
    interest_.openDownTo(parentPath(path));
    interest_.selected = path;
    isRevealing_ = true;
    noteSelection();
}

ZnodeInterest ZnodeTree::interest() const {
    ZnodeInterest interest = interest_;
    // A screen more on each side, so that scrolling meets rows that are filled in.
    const int top = std::max(rowAt(0), 0);
    const int numOnScreen = viewport()->height() / verticalHeader()->defaultSectionSize() + 1;
    for (int row = std::max(top - numOnScreen, 0); row < std::min(top + 2 * numOnScreen, rows().rowCount()); ++row)
        interest.onScreen.push_back(pathAt(row));
    return interest;
}

void ZnodeTree::noteSelection() {
    if (isRevealing_) {
        const std::string parent = parentPath(interest_.selected);
        for (int row = 0; row < rows().rowCount() && isRevealing_; ++row) {
            if (shown().line(rows().sourceRow(row)).parent->path != parent || pathAt(row) != interest_.selected)
                continue;
            isRevealing_ = false;
            setCurrentIndex(rows().index(row, 0));
            // Later, since the table may be in the middle of keeping its place.
            QMetaObject::invokeMethod(
                this, [this] { scrollTo(currentIndex(), PositionAtCenter); }, Qt::QueuedConnection);
        }
    } else if (numSelected() == 1) {
        // A node that goes stays the selected one, so that the page can say that it has gone.
        interest_.selected = shown().line(selectedSourceRows().front()).path();
    }
    emit interestChanged();
}

void ZnodeTree::setOpen(const std::string& path, bool isOpen) {
    const ZnodeStat* stat = shown().view().statOf(path);
    if (!isOpen) {
        interest_.open.erase(path);
    } else if (!stat || stat->numChildren > 0) {
        interest_.open.insert(path);
    }
    emit interestChanged();
}

void ZnodeTree::keyPressEvent(QKeyEvent* event) {
    isRevealing_ = false;
    const int key = event->key();
    const bool isToggle = key == Qt::Key_Return || key == Qt::Key_Enter;
    if (!currentIndex().isValid() || (key != Qt::Key_Left && key != Qt::Key_Right && !isToggle))
        return DataTable::keyPressEvent(event);
    const std::string path = pathAt(currentIndex().row());
    const bool isOpen = interest_.open.contains(path);
    if (key != Qt::Key_Left || isOpen) return setOpen(path, key == Qt::Key_Right || !isOpen);
    if (parentPath(path) != "/") reveal(parentPath(path));
}

void ZnodeTree::mouseDoubleClickEvent(QMouseEvent* event) {
    isSecondClick_ = true;
    DataTable::mouseDoubleClickEvent(event);
}

void ZnodeTree::mouseReleaseEvent(QMouseEvent* event) {
    isRevealing_ = false;
    const QModelIndex index = indexAt(event->pos());
    DataTable::mouseReleaseEvent(event);
    noteSelection();
    if (std::exchange(isSecondClick_, false) || event->button() != Qt::LeftButton || index.column() != ZnodeRows::kName)
        return;
    const std::string path = pathAt(index.row());
    setOpen(path, !interest_.open.contains(path));
}

}  // namespace henge
