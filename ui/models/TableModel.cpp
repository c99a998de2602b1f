#include "ui/models/TableModel.h"

#include "ui/base/ShownZone.h"
#include "ui/base/Wording.h"

namespace henge {

namespace {

constexpr int kMaxRowsOnGuiThread = 1000;

QVariant alignmentOf(const TableColumn& column) {
    return (Qt::AlignVCenter | (column.kind == TableColumn::Kind::kNumber ? Qt::AlignRight : Qt::AlignLeft)).toInt();
}

}  // namespace

TableModel::TableModel(std::vector<TableColumn> columns, QObject* parent)
    : QAbstractTableModel(parent), columns_(std::move(columns)) {}

void TableModel::setColumns(std::vector<TableColumn> columns) {
    if (columns == columns_) return;
    clear();
    beginResetModel();
    columns_ = std::move(columns);
    arrangement_.sortColumn = -1;
    endResetModel();
}

void TableModel::setRows(std::shared_ptr<const Rows> rows) {
    newest_ = std::move(rows);
    // Work under way is left to finish, or a table that changes all the time would never show.
    if (!job_.isRunning()) rearrange();
}

void TableModel::clear() {
    job_.cancel();
    beginResetModel();
    runOnWorker(
        [newest = std::exchange(newest_, nullptr), shown = std::exchange(shown_, std::make_shared<Shown>())] {});
    numRows_ = 0;
    endResetModel();
}

void TableModel::setFilter(std::string filter) {
    if (filter == arrangement_.filter) return;
    arrangement_.filter = std::move(filter);
    rearrange();
}

void TableModel::sort(int column, Qt::SortOrder order) {
    arrangement_.sortColumn = column < columnCount() ? column : -1;
    arrangement_.isDescending = order == Qt::DescendingOrder;
    rearrange();
}

void TableModel::rearrange() {
    job_.cancel();
    if (!newest_) return;
    if (std::max(newest_->size(), shown_->rows ? shown_->rows->size() : 0) <= kMaxRowsOnGuiThread) {
        apply(prepare(*shown_, newest_, arrangement_, {}));
        return;
    }
    job_.start([before = shown_, rows = newest_, arrangement = arrangement_](
                   const std::stop_token& stop) { return prepare(*before, rows, arrangement, stop); },
               [this](Update update) {
                   apply(std::move(update));
                   if (shown_->rows != newest_) rearrange();
               });
}

TableModel::Update TableModel::prepare(const Shown& before, std::shared_ptr<const Rows> rows,
                                       const Arrangement& arrangement, const std::stop_token& stop) {
    std::vector<int> order = rows->arrange(arrangement, stop);
    std::vector<int> movedTo;
    if (!before.order.empty() && !stop.stop_requested()) {
        std::vector<int> placeOfRow(rows->size(), -1);
        for (int place = 0; place < std::ssize(order); ++place) placeOfRow[order[place]] = place;
        movedTo = before.order;
        if (rows != before.rows) {
            const std::vector<int> positions = rows->positionsOf(*before.rows);
            for (int& row : movedTo) row = positions[row];
        }
        for (int& row : movedTo) row = row < 0 ? -1 : placeOfRow[row];
    }
    return {std::make_shared<Shown>(Shown{std::move(rows), std::move(order)}), std::move(movedTo)};
}

void TableModel::apply(Update update) {
    emit aboutToRearrange();
    const int numBefore = rowCount();
    const int numAfter = static_cast<int>(update.shown->order.size());
    // Qt is told of rows that go from the end, new content in those that stay, and rows that come at the end.
    if (numAfter < numBefore) {
        beginRemoveRows({}, numAfter, numBefore - 1);
        numRows_ = numAfter;
        endRemoveRows();
    }
    std::swap(shown_, update.shown);
    if (numRows_ > 0 && !columns_.empty()) emit dataChanged(index(0, 0), index(numRows_ - 1, columnCount() - 1));
    if (numAfter > numBefore) {
        beginInsertRows({}, numBefore, numAfter - 1);
        numRows_ = numAfter;
        endInsertRows();
    }
    emit rearranged(update.movedTo);
    // Freeing a million rows takes a while.
    if (numBefore > kMaxRowsOnGuiThread) runOnWorker([old = std::move(update.shown)] {});
}

Cell TableModel::cellAt(const QModelIndex& index) const {
    return shown_->rows->cell(sourceRow(index.row()), index.column());
}

int TableModel::rowCount(const QModelIndex& parent) const { return parent.isValid() ? 0 : numRows_; }

int TableModel::columnCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(columns_.size());
}

QVariant TableModel::data(const QModelIndex& index, int role) const {
    if (!index.isValid()) return {};
    if (role == Qt::DisplayRole) return cellAt(index).text;
    if (role == Qt::TextAlignmentRole) return alignmentOf(columns_[index.column()]);
    if (role != Qt::ToolTipRole) return {};
    const Cell cell = cellAt(index);
    return plainToolTip(cell.toolTip.isEmpty() && columns_[index.column()].isWide() ? cell.text : cell.toolTip);
}

QVariant TableModel::headerData(int section, Qt::Orientation orientation, int role) const {
    if (orientation != Qt::Horizontal || section < 0 || section >= columnCount()) return {};
    const bool isClock = columns_[section].kind == TableColumn::Kind::kClock;
    if (role == Qt::DisplayRole) return columns_[section].title + (isClock ? " (" + shownZoneName() + ")" : "");
    return role == Qt::TextAlignmentRole ? alignmentOf(columns_[section]) : QVariant();
}

}  // namespace henge
