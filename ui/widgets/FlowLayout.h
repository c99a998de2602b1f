#pragma once

#include <QLayout>
#include <vector>

namespace henge {

/// Places its items like words: from the left, and on a new line where they do not fit.
class FlowLayout final : public QLayout {
public:
    FlowLayout();
    ~FlowLayout() override;

    void addItem(QLayoutItem* item) override { items_.push_back(item); }
    int count() const override { return static_cast<int>(items_.size()); }
    QLayoutItem* itemAt(int index) const override { return index >= 0 && index < count() ? items_[index] : nullptr; }
    QLayoutItem* takeAt(int index) override;

    Qt::Orientations expandingDirections() const override { return {}; }
    bool hasHeightForWidth() const override { return true; }
    int heightForWidth(int width) const override { return place({0, 0, width, 0}, false); }
    QSize sizeHint() const override { return {0, heightForWidth(QLAYOUTSIZE_MAX)}; }
    void setGeometry(const QRect& area) override;

private:
    /// Returns the height that it takes.
    int place(const QRect& area, bool isMoving) const;

    std::vector<QLayoutItem*> items_;
};

}  // namespace henge
