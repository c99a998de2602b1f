#pragma once

#include <QWidget>

#include "core/diagnosis/forecast/RuleTimeline.h"

namespace henge {

/// A square in the colour of the rule at this place in the chain.
QWidget* makeSwatch(size_t index);

/// Bytes over time, stacked by the rule that wins, above a band of the rules' own times and a legend.
class TimelineView final : public QWidget {
public:
    TimelineView();

    void setTimeline(RuleTimeline timeline);
    /// An entry for each rule that wins something.
    QStringList legend() const;

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    struct LegendEntry {
        size_t share;
        QString text;
        QRect area;
    };

    std::vector<LegendEntry> layOutLegend() const;
    void fitHeight();
    QRectF plotArea() const;
    double xOf(Millis time) const;
    void paintBars(QPainter& painter) const;
    void paintAxis(QPainter& painter) const;
    void paintMark(QPainter& painter, Millis time, const QString& text, bool isTextBefore) const;
    QString describeBin(size_t bin) const;

    RuleTimeline timeline_;
};

}  // namespace henge
