#include "ui/widgets/TableHeader.h"

#include <QPainter>

#include "ui/widgets/CellDelegate.h"

namespace henge {

namespace {

constexpr int kArrowSide = 12;

QFont titleFont(QFont font) {
    font.setWeight(QFont::Medium);
    return font;
}

}  // namespace

TableHeader::TableHeader() : QHeaderView(Qt::Horizontal) {
    setSectionsClickable(true);
    setSortIndicator(-1, Qt::AscendingOrder);
    setSortIndicatorClearable(true);
}

int TableHeader::widthOf(const QString& title) const {
    return QFontMetrics(titleFont(font())).horizontalAdvance(title) + 2 * CellDelegate::kPadding + kArrowSide / 2;
}

QSize TableHeader::sizeHint() const { return {0, fontMetrics().height() + 14}; }

void TableHeader::paintSection(QPainter* painter, const QRect& area, int column) const {
    painter->fillRect(area, colorOf(ColorRole::kSurface));
    painter->fillRect(QRect(area.bottomLeft(), QSize(area.width(), 1)), colorOf(ColorRole::kBorder));
    const bool isSorted = column == sortIndicatorSection();
    const int alignment = model()->headerData(column, Qt::Horizontal, Qt::TextAlignmentRole).toInt();
    const int margin = (alignment & Qt::AlignRight) != 0 ? CellDelegate::kNumberMargin : 0;
    const QRect inner = area.adjusted(CellDelegate::kPadding, 0, -CellDelegate::kPadding - margin, 0);
    painter->setFont(titleFont(font()));
    painter->setPen(colorOf(isSorted ? ColorRole::kText : ColorRole::kMutedText));
    const QString title = model()->headerData(column, Qt::Horizontal).toString();
    QRect used;
    painter->drawText(inner, alignment | Qt::TextSingleLine,
                      painter->fontMetrics().elidedText(title, Qt::ElideRight, inner.width()), &used);
    if (!isSorted) return;
    themedIcon(sortIndicatorOrder() == Qt::AscendingOrder ? "chevron-up" : "chevron-down", ColorRole::kText)
        .paint(painter, QRect(used.right() + 3, area.top(), kArrowSide, area.height()));
}

}  // namespace henge
