#pragma once

#include <QAbstractTableModel>
#include <memory>

#include "ui/base/Job.h"
#include "ui/models/Rows.h"

namespace henge {

/// The model of every table. It formats a cell when asked, filters and sorts long tables on a worker, and does not
/// reset for new rows, so that a view can keep its selection and its place.
class TableModel final : public QAbstractTableModel {
    Q_OBJECT

public:
    explicit TableModel(std::vector<TableColumn> columns, QObject* parent = nullptr);

    /// Other columns empty the table.
    void setColumns(std::vector<TableColumn> columns);
    const std::vector<TableColumn>& columns() const { return columns_; }

    void setRows(std::shared_ptr<const Rows> rows);
    void clear();
    void setFilter(std::string filter);
    void sort(int column, Qt::SortOrder order) override;

    /// What is on show, which may lag behind `setRows`. Null at first.
    const std::shared_ptr<const Rows>& shownRows() const { return shown_->rows; }
    int sourceRow(int row) const { return shown_->order[row]; }
    Cell cellAt(const QModelIndex& index) const;

    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

signals:
    void aboutToRearrange();
    /// `movedTo` holds the new place of each row that was shown, or -1.
    void rearranged(const std::vector<int>& movedTo);

private:
    struct Shown {
        std::shared_ptr<const Rows> rows;
        std::vector<int> order;
    };
    struct Update {
        std::shared_ptr<const Shown> shown;
        std::vector<int> movedTo;
    };

    static Update prepare(const Shown& before, std::shared_ptr<const Rows> rows, const Arrangement& arrangement,
                          const std::stop_token& stop);
    void rearrange();
    void apply(Update update);

    std::vector<TableColumn> columns_;
    std::shared_ptr<const Rows> newest_;
    Arrangement arrangement_;
    std::shared_ptr<const Shown> shown_ = std::make_shared<Shown>();
    int numRows_ = 0;
    Job job_;
};

}  // namespace henge
