#pragma once

#include <QHeaderView>

namespace henge {

/// Lines each title up with its cells, and puts the sort arrow beside it.
class TableHeader final : public QHeaderView {
public:
    TableHeader();

    /// With room for the arrow.
    int widthOf(const QString& title) const;
    QSize sizeHint() const override;

protected:
    void paintSection(QPainter* painter, const QRect& area, int column) const override;
};

}  // namespace henge
