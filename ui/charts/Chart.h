#pragma once

#include <QWidget>

#include "ui/charts/ChartData.h"

class QCustomPlot;
class QCPItemStraightLine;
class QLabel;

namespace henge {

/// Every chart of the window. Pointing reads values, dragging zooms into a time, and a double click zooms out.
class Chart final : public QWidget {
    Q_OBJECT

public:
    Chart();

    void setData(ChartData data);
    const ChartData& data() const { return data_; }

    /// Shown in place of the axes while there are no points.
    void setPlaceholder(const QString& text);

    /// From now on, both share their zoom and their cursor.
    void linkTo(Chart& other);

protected:
    void changeEvent(QEvent* event) override;
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void redraw();
    void drawOverTime();
    void drawBars();
    void drawLegend();
    void setZoom(std::optional<Interval> zoom);
    void setCursorTime(std::optional<Millis> time);
    void pointAt(const QPoint& position);

    QCustomPlot* plot_;
    QLabel* legend_;
    QLabel* placeholder_;
    QCPItemStraightLine* cursor_ = nullptr;
    std::vector<Chart*> linked_{this};
    ChartData data_;
    std::optional<Interval> zoom_;
    std::optional<Millis> cursorTime_;
};

}  // namespace henge
