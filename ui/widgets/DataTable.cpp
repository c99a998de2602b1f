#include "ui/widgets/DataTable.h"

#include <QClipboard>
#include <QGuiApplication>
#include <QKeyEvent>
#include <QPainter>
#include <QScrollBar>

#include <QJsonObject>
#include <ranges>
#include "ui/widgets/CellDelegate.h"
#include "ui/widgets/TableHeader.h"

namespace henge {

DataTable::DataTable(const QString& name, std::vector<TableColumn> columns)
    : model_(new TableModel(std::move(columns), this)), header_(new TableHeader) {
    setObjectName(name);
    setHorizontalHeader(header_);
    QTableView::setModel(model_);
    setItemDelegate(new CellDelegate(this));
    setSelectionBehavior(SelectRows);
    setShowGrid(false);
    setTabKeyNavigation(false);
    setMouseTracking(true);
    setHorizontalScrollMode(ScrollPerPixel);
    verticalHeader()->hide();
    verticalHeader()->setSectionResizeMode(QHeaderView::Fixed);
    verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 13);
    setMinimumHeight(verticalHeader()->defaultSectionSize() * 3);
    setSortingEnabled(true);

    connect(horizontalHeader(), &QHeaderView::sortIndicatorChanged, this, &QTableView::scrollToTop);
    connect(horizontalHeader(), &QHeaderView::sectionResized, this, [this](int column, int, int width) {
        if (!isFitting_ && horizontalHeader()->underMouse() && column < std::ssize(chosenWidths_))
            chosenWidths_[column] = width;
    });
    connect(selectionModel(), &QItemSelectionModel::selectionChanged, this, &DataTable::selectionRenewed);
    connect(model_, &TableModel::modelReset, this, [this] {
        contentWidths_.clear();
        emit selectionRenewed();
    });
    connect(model_, &TableModel::aboutToRearrange, this, [this] {
        runsBefore_ = selectedRuns();
        currentBefore_ = currentIndex().row();
        topBefore_ = verticalScrollBar()->value();
        // Qt would move the selection to a neighbour of a row that goes, and scroll there.
        selectionModel()->reset();
    });
    connect(model_, &TableModel::rearranged, this, [this](const std::vector<int>& movedTo) {
        restorePlace(movedTo);
        fitColumns();
        emit selectionRenewed();
    });
}

void DataTable::setColumns(std::vector<TableColumn> columns) {
    if (columns == model_->columns()) return;
    chosenWidths_.clear();
    model_->setColumns(std::move(columns));
    horizontalHeader()->setSortIndicator(-1, Qt::AscendingOrder);
}

void DataTable::setPlaceholder(const QString& text) {
    if (std::exchange(placeholder_, text) != text) viewport()->update();
}

void DataTable::setSpareColumns(std::initializer_list<QString> titles) {
    const std::vector<TableColumn>& columns = model_->columns();
    for (const QString& title : titles) {
        spareColumns_.push_back(
            static_cast<int>(std::ranges::find(columns, title, &TableColumn::title) - columns.begin()));
    }
}

void DataTable::setHeightInRows(int numRows) {
    const int scrollBar = horizontalScrollBar()->maximum() > 0 ? horizontalScrollBar()->sizeHint().height() : 0;
    setFixedHeight(horizontalHeader()->sizeHint().height() + numRows * verticalHeader()->defaultSectionSize() +
                   scrollBar);
}

QJsonObject DataTable::chosenLayout() const {
    const std::vector<TableColumn>& columns = model_->columns();
    QJsonObject widths;
    for (size_t column = 0; column < std::min(chosenWidths_.size(), columns.size()); ++column) {
        if (chosenWidths_[column] > 0) widths[columns[column].title] = chosenWidths_[column];
    }
    QJsonObject layout{{"widths", widths}, {"isDescending", header_->sortIndicatorOrder() == Qt::DescendingOrder}};
    if (const int sorted = header_->sortIndicatorSection(); sorted >= 0 && sorted < std::ssize(columns))
        layout["sortBy"] = columns[sorted].title;
    return layout;
}

void DataTable::setChosenLayout(const QJsonObject& layout) {
    const std::vector<TableColumn>& columns = model_->columns();
    chosenWidths_.assign(columns.size(), 0);
    int sorted = -1;
    for (int column = 0; column < std::ssize(columns); ++column) {
        chosenWidths_[column] = std::clamp(layout["widths"][columns[column].title].toInt(), 0, 4000);
        if (layout["sortBy"] == columns[column].title) sorted = column;
    }
    sortByColumn(sorted, layout["isDescending"].toBool() ? Qt::DescendingOrder : Qt::AscendingOrder);
    fitColumns();
}

void DataTable::changeEvent(QEvent* event) {
    QTableView::changeEvent(event);
    if (event->type() != QEvent::LocaleChange) return;
    fitColumns();
    header_->viewport()->update();
    viewport()->update();
}

DataTable::Runs DataTable::selectedRuns() const {
    Runs runs;
    for (const QItemSelectionRange& range : selectionModel()->selection())
        runs.emplace_back(range.top(), range.bottom());
    std::ranges::sort(runs);
    return runs;
}

std::vector<int> DataTable::selectedSourceRows() const {
    std::vector<int> sourceRows;
    for (const auto& [first, last] : selectedRuns()) {
        for (int row = first; row <= last; ++row) sourceRows.push_back(model_->sourceRow(row));
    }
    return sourceRows;
}

int DataTable::numSelected() const {
    int count = 0;
    for (const auto& [first, last] : selectedRuns()) count += last - first + 1;
    return count;
}

std::vector<Subject> DataTable::selectedSubjects() const {
    std::vector<Subject> subjects;
    subjects.reserve(numSelected());
    for (const int row : selectedSourceRows()) subjects.push_back(model_->shownRows()->subject(row));
    return subjects;
}

void DataTable::restorePlace(const std::vector<int>& movedTo) {
    const auto placeOf = [&](int row) { return row >= 0 && row < std::ssize(movedTo) ? movedTo[row] : -1; };
    // Qt takes quadratic time over scattered runs, which sorting a huge selection can leave.
    constexpr qsizetype kMaxRuns = 2000;
    QItemSelection selection;
    if (!runsBefore_.empty()) {
        std::vector<bool> isSelected(model_->rowCount() + 1);
        for (const auto& [first, last] : runsBefore_) {
            for (int row = first; row <= last; ++row) {
                if (placeOf(row) >= 0) isSelected[placeOf(row)] = true;
            }
        }
        for (int row = 0; row < model_->rowCount() && selection.size() <= kMaxRuns; ++row) {
            if (!isSelected[row]) continue;
            const int first = row;
            while (isSelected[row + 1]) ++row;
            selection.select(model_->index(first, 0), model_->index(row, model_->columnCount() - 1));
        }
    }
    setAutoScroll(false);
    selectionModel()->setCurrentIndex(model_->index(placeOf(currentBefore_), 0), QItemSelectionModel::NoUpdate);
    if (selection.size() <= kMaxRuns) selectionModel()->select(selection, QItemSelectionModel::ClearAndSelect);
    setAutoScroll(true);

    // At the very top the view stays there, to show what is new.
    if (topBefore_ > 0 && placeOf(topBefore_) >= 0) {
        updateGeometries();
        verticalScrollBar()->setValue(placeOf(topBefore_));
    }
    viewport()->update();
}

void DataTable::fitColumns() {
    const std::vector<TableColumn>& columns = model_->columns();
    const QFontMetrics metrics = fontMetrics();
    const int em = metrics.height();
    contentWidths_.resize(columns.size());
    chosenWidths_.resize(columns.size());
    const int firstRow = std::max(0, rowAt(0));
    const int endRow = std::min(model_->rowCount(), firstRow + 40);

    // A wide column starts narrow, and is the first to get spare width. What is left then is shared by all.
    std::vector<int> widths(columns.size());
    std::vector<int> wide;
    std::vector<int> unchosen;
    int spare = viewport()->width();
    for (int column = 0; column < std::ssize(columns); ++column) {
        int& content = contentWidths_[column];
        content =
            std::max(content, header_->widthOf(model_->headerData(column, Qt::Horizontal, Qt::DisplayRole).toString()));
        for (int row = firstRow; row < endRow; ++row) {
            content = std::max(content, CellDelegate::widthOf(model_->cellAt(model_->index(row, column)), metrics));
        }
        if (chosenWidths_[column] > 0) {
            widths[column] = chosenWidths_[column];
        } else {
            widths[column] = std::min(content, (columns[column].isWide() ? 7 : 18) * em);
            if (columns[column].kind == TableColumn::Kind::kNumber) widths[column] += CellDelegate::kNumberMargin;
            unchosen.push_back(column);
            if (columns[column].isWide()) wide.push_back(column);
        }
        spare -= widths[column];
    }
    isFitting_ = true;
    int missing = 0;
    for (const int column : wide) {
        if (std::ranges::count(spareColumns_, column) == 0)
            missing += std::min(contentWidths_[column], 12 * em) - widths[column];
    }
    std::vector<int> hidden;
    for (const int column : spareColumns_) {
        if (spare >= missing) break;
        spare += widths[column];
        hidden.push_back(column);
    }
    // A broad column that had to go may leave room for narrow ones that went before it.
    for (const int column : std::views::reverse(spareColumns_)) {
        const bool wentAway = std::ranges::count(hidden, column) > 0;
        const bool isHidden = wentAway && spare - widths[column] < missing;
        setColumnHidden(column, isHidden);
        if (wentAway && !isHidden) spare -= widths[column];
        if (!isHidden) continue;
        std::erase(wide, column);
        std::erase(unchosen, column);
    }
    std::ranges::sort(wide, {}, [&](int column) { return contentWidths_[column]; });
    const auto share = [&](const std::vector<int>& takers, bool isUpToContent) {
        auto numLeft = static_cast<int>(takers.size());
        for (const int column : takers) {
            const int wanted = isUpToContent ? contentWidths_[column] - widths[column] : spare;
            const int given = std::max(0, std::min(wanted, spare / numLeft--));
            widths[column] += given;
            spare -= given;
        }
    };
    share(wide, true);
    share(unchosen, false);
    for (int column = 0; column < std::ssize(columns); ++column) setColumnWidth(column, widths[column]);
    isFitting_ = false;
}

void DataTable::chooseRow(int row) {
    if (row < 0 || numSelected() != 1) return;
    const Subject subject = model_->shownRows()->subject(model_->sourceRow(row));
    if (!std::holds_alternative<std::monostate>(subject)) emit subjectChosen(subject);
}

void DataTable::copySelection() {
    if (numSelected() == 0) return;
    copyJob_.start(
        [rows = model_->shownRows(), chosen = selectedSourceRows(),
         numColumns = model_->columnCount()](const std::stop_token& stop) {
            QString text;
            for (const int row : chosen) {
                for (int column = 0; column < numColumns && !stop.stop_requested(); ++column) {
                    text += rows->cell(row, column).text.replace('\t', ' ').replace('\n', ' ');
                    text += column + 1 < numColumns ? '\t' : '\n';
                }
            }
            return text;
        },
        [](const QString& text) { QGuiApplication::clipboard()->setText(text); });
}

std::optional<Name> DataTable::serverAt(const QPoint& position) const {
    const QModelIndex index = indexAt(position);
    if (!index.isValid()) return std::nullopt;
    return CellDelegate::serverAt(model_->cellAt(index), position.x() - visualRect(index).left(), fontMetrics());
}

void DataTable::keyPressEvent(QKeyEvent* event) {
    if (event->matches(QKeySequence::Copy)) {
        copySelection();
        return;
    }
    const int rowBefore = currentIndex().row();
    QTableView::keyPressEvent(event);
    if (currentIndex().row() != rowBefore || event->key() == Qt::Key_Space) chooseRow(currentIndex().row());
}

void DataTable::mouseMoveEvent(QMouseEvent* event) {
    viewport()->setCursor(serverAt(event->pos()) ? Qt::PointingHandCursor : Qt::ArrowCursor);
    QTableView::mouseMoveEvent(event);
}

void DataTable::mouseReleaseEvent(QMouseEvent* event) {
    QTableView::mouseReleaseEvent(event);
    if (event->button() != Qt::LeftButton) return;
    if (const auto server = serverAt(event->pos()); server && event->modifiers() == Qt::NoModifier) {
        emit subjectChosen(ServerRef{*server});
    } else {
        chooseRow(indexAt(event->pos()).row());
    }
}

void DataTable::paintEvent(QPaintEvent* event) {
    QTableView::paintEvent(event);
    if (model_->rowCount() > 0) return;
    QPainter painter(viewport());
    painter.setPen(colorOf(ColorRole::kMutedText));
    painter.drawText(viewport()->rect().adjusted(16, 0, -16, 0), Qt::AlignCenter | Qt::TextWordWrap, placeholder_);
}

void DataTable::resizeEvent(QResizeEvent* event) {
    QTableView::resizeEvent(event);
    fitColumns();
}

}  // namespace henge
