#pragma once

#include "core/diagnosis/Explanation.h"
#include "ui/widgets/Controls.h"

namespace henge {

/// The steps from ingestion to a query, side by side; from the top down where that is too narrow.
class ChainView final : public QWidget {
public:
    explicit ChainView(const std::vector<ChainLink>& chain);

protected:
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    struct Link {
        ChainLink::State state;
        QWidget* box;
        /// Holds the place at which the mark is painted.
        QWidget* mark;
        QLabel* name;
        QLabel* summary;
    };

    void turn(bool isUpright);
    int leastWidthOf(const Link& link) const;
    QPointF centerOf(const Link& link) const;

    QHBoxLayout* line_ = makeRow(2);
    std::vector<Link> links_;
    bool isUpright_ = false;
};

}  // namespace henge
