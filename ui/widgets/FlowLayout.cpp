#include "ui/widgets/FlowLayout.h"

namespace henge {

FlowLayout::FlowLayout() {
    setContentsMargins({});
    setSpacing(8);
}

FlowLayout::~FlowLayout() { qDeleteAll(items_); }

QLayoutItem* FlowLayout::takeAt(int index) {
    QLayoutItem* item = itemAt(index);
    std::erase(items_, item);
    return item;
}

void FlowLayout::setGeometry(const QRect& area) {
    QLayout::setGeometry(area);
    place(area, true);
}

int FlowLayout::place(const QRect& area, bool isMoving) const {
    QPoint next;
    int bottom = 0;
    for (QLayoutItem* item : items_) {
        if (item->isEmpty()) continue;
        const QSize size = item->sizeHint().boundedTo({area.width(), QLAYOUTSIZE_MAX});
        if (next.x() > 0 && next.x() + size.width() > area.width()) next = {0, bottom + spacing()};
        if (isMoving) item->setGeometry({area.topLeft() + next, size});
        bottom = std::max(bottom, next.y() + size.height());
        next.rx() += size.width() + spacing();
    }
    return bottom;
}

}  // namespace henge
