#pragma once

#include <QTableView>

#include "ui/models/TableModel.h"

class QJsonObject;

namespace henge {

class TableHeader;

/// A table that sorts, copies, fits its columns, and keeps its selection and its place as rows come and go.
class DataTable : public QTableView {
    Q_OBJECT

public:
    DataTable(const QString& name, std::vector<TableColumn> columns);

    TableModel& rows() const { return *model_; }
    void setColumns(std::vector<TableColumn> columns);

    /// Shown under the header while there are no rows.
    void setPlaceholder(const QString& text);

    /// Columns to hide, in this order, as long as the table is too narrow.
    void setSpareColumns(std::initializer_list<QString> titles);

    /// Makes the table as high as this many rows and its header.
    void setHeightInRows(int numRows);

    /// The order and the widths that the user chose, by the columns' titles.
    QJsonObject chosenLayout() const;
    void setChosenLayout(const QJsonObject& layout);

    /// Positions in `rows().shownRows()`, from the top down.
    std::vector<int> selectedSourceRows() const;
    int numSelected() const;
    std::vector<Subject> selectedSubjects() const;

signals:
    /// The user clicked a row or a link, or moved to a row.
    void subjectChosen(const henge::Subject& subject);
    /// The selection, or what it holds, may have changed.
    void selectionRenewed();

protected:
    void changeEvent(QEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    /// Runs of selected rows, first and last.
    using Runs = std::vector<std::pair<int, int>>;

    Runs selectedRuns() const;
    void restorePlace(const std::vector<int>& movedTo);
    void fitColumns();
    void chooseRow(int row);
    void copySelection();
    std::optional<Name> serverAt(const QPoint& position) const;

    TableModel* model_;
    TableHeader* header_;
    QString placeholder_;
    Runs runsBefore_;
    int currentBefore_ = -1;
    int topBefore_ = 0;
    /// These only grow, so that columns do not tremble as values change.
    std::vector<int> contentWidths_;
    /// 0 unless the user has dragged the column's edge.
    std::vector<int> chosenWidths_;
    std::vector<int> spareColumns_;
    bool isFitting_ = false;
    Job copyJob_;
};

}  // namespace henge
