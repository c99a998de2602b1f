#pragma once

#include <QAbstractScrollArea>
#include "core/diagnosis/search/Coverage.h"
#include "ui/base/Job.h"

namespace henge {

/// A lane of time for each datasource, with its gaps, changes of version and missing copies. It zooms and pans by
/// mouse and by keys.
class CoverageView final : public QAbstractScrollArea {
public:
    /// `onChosen` gets the datasource and time that the user picked.
    explicit CoverageView(std::function<void(Name, const Interval&)> onChosen);

    void setSearch(std::shared_ptr<const SegmentSearch> search, std::string filter);
    void showAll();
    const Coverage& coverage() const { return coverage_; }

protected:
    bool viewportEvent(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;

private:
    void measure();
    void zoomTo(const Interval& range);
    void zoomAround(Millis time, double factor);
    void fitScrollBar();
    void choose(int lane, const Interval& interval) const;

    Interval shownRange() const { return wanted_.value_or(coverage_.range); }
    int laneHeight() const { return fontMetrics().height() * 2; }
    QRect plotArea() const;
    QRect laneArea(int lane) const;
    /// -1 outside the lanes.
    int laneAt(const QPoint& point) const;
    size_t binAt(int x) const;
    double xOf(Millis time) const;
    Millis timeAt(int x) const;

    void paintLane(QPainter& painter, int lane) const;
    void paintAxis(QPainter& painter) const;
    void paintLegend(QPainter& painter) const;

    std::function<void(Name, const Interval&)> onChosen_;
    std::shared_ptr<const SegmentSearch> search_;
    std::string filter_;
    Coverage coverage_;
    /// Unset for all the time that the segments span.
    std::optional<Interval> wanted_;
    int currentLane_ = 0;
    /// Where a drag began, and where it is.
    std::optional<std::pair<int, int>> drag_;
    Job job_;
};

}  // namespace henge
