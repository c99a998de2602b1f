#pragma once

#include <QStyledItemDelegate>

#include "ui/models/Cell.h"

namespace henge {

/// Paints the cells of a TableModel.
class CellDelegate final : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    static constexpr int kPadding = 10;
    /// More at the right of a number, to keep it from the text of the next column.
    static constexpr int kNumberMargin = 10;

    static int widthOf(const Cell& cell, const QFontMetrics& metrics);

    /// The link that lies `offset` pixels from the cell's left edge.
    static std::optional<Name> serverAt(const Cell& cell, int offset, const QFontMetrics& metrics);

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override;
};

}  // namespace henge
