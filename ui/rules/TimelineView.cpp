#include "ui/rules/TimelineView.h"

#include <QHelpEvent>
#include <QPainter>
#include <QToolTip>
#include <cmath>

#include "core/base/Units.h"
#include "ui/base/Wording.h"
#include "ui/theme/Theme.h"
#include "ui/widgets/TimeTicks.h"

namespace henge {

namespace {

constexpr int kMargin = 10;
constexpr int kSwatchSide = 11;
constexpr int kBandHeight = 9;
constexpr int kPlotLines = 4;

QColor colorOfRule(size_t index) { return seriesColor(index % kNumSeriesColors); }

/// What gets marked unused is hatched, so that colour is not the only sign of it.
void fill(QPainter& painter, const QRectF& area, const RuleTimeline& timeline, size_t index) {
    QColor color = index + 1 == timeline.shares.size() ? colorOf(ColorRole::kFaintText) : colorOfRule(index);
    if (timeline.shares[index].effect == Rule::Effect::kDrop) {
        painter.fillRect(area, QBrush(color, Qt::BDiagPattern));
        color.setAlpha(80);
    }
    painter.fillRect(area, color);
}

QString captionOf(const RuleTimeline::Share& share) {
    QString title = toQt(share.title);
    title[0] = title[0].toUpper();
    return title;
}

class Swatch final : public QWidget {
public:
    explicit Swatch(size_t index) : index_(index) { setFixedSize(kSwatchSide, kSwatchSide); }

protected:
    void paintEvent(QPaintEvent*) override { QPainter(this).fillRect(rect(), colorOfRule(index_)); }

private:
    size_t index_;
};

}  // namespace

QWidget* makeSwatch(size_t index) { return new Swatch(index); }

TimelineView::TimelineView() {
    setObjectName("ruleTimeline");
    fitHeight();
}

void TimelineView::setTimeline(RuleTimeline timeline) {
    timeline_ = std::move(timeline);
    setAccessibleDescription(legend().join('\n'));
    fitHeight();
    update();
}

QStringList TimelineView::legend() const {
    QStringList lines;
    for (const LegendEntry& entry : layOutLegend()) lines << entry.text;
    return lines;
}

std::vector<TimelineView::LegendEntry> TimelineView::layOutLegend() const {
    const int line = fontMetrics().height() + 4;
    std::vector<LegendEntry> entries;
    QPoint next(kMargin, static_cast<int>(plotArea().bottom()) + kBandHeight + line + 10);
    for (size_t index = 0; index < timeline_.shares.size(); ++index) {
        const RuleTimeline::Share& share = timeline_.shares[index];
        if (share.times.empty() && share.segments.numSegments == 0) continue;
        QString text = captionOf(share) + ": " + toQt(countOf(share.segments.numSegments, "segment"));
        if (share.segments.numSegments > 0) text += ", " + toQt(formatBytes(share.segments.numBytes));
        const int length = std::min(kSwatchSide + 8 + fontMetrics().horizontalAdvance(text), width() - 2 * kMargin);
        if (next.x() + length > width() - kMargin) next = {kMargin, next.y() + line};
        entries.push_back({index, text, {next, QSize(length, line)}});
        next.rx() += length + 20;
    }
    return entries;
}

void TimelineView::fitHeight() {
    const std::vector<LegendEntry> entries = layOutLegend();
    setFixedHeight(entries.empty() ? (kPlotLines + 4) * fontMetrics().height() : entries.back().area.bottom() + 6);
}

QRectF TimelineView::plotArea() const {
    const int line = fontMetrics().height();
    return QRectF(kMargin, line + 2, width() - 2 * kMargin, kPlotLines * line);
}

double TimelineView::xOf(Millis time) const {
    const Interval& range = timeline_.range;
    return plotArea().left() +
           plotArea().width() * static_cast<double>(time - range.start) / static_cast<double>(range.end - range.start);
}

void TimelineView::paintEvent(QPaintEvent*) {
    QPainter painter(this);
    if (timeline_.range.isEmpty()) {
        painter.setPen(colorOf(ColorRole::kMutedText));
        return painter.drawText(rect(), Qt::AlignCenter, "The timeline shows once the rules and the date can be read.");
    }
    paintBars(painter);
    for (size_t index = 0; index < timeline_.shares.size(); ++index) {
        for (const Interval& time : timeline_.shares[index].times) {
            const double left = xOf(time.start);
            fill(painter, {left, plotArea().bottom() + 3, std::max(xOf(time.end) - left, 1.0), kBandHeight}, timeline_,
                 index);
        }
    }
    paintAxis(painter);
    const bool hasDate = timeline_.date > timeline_.now;
    const QString date = toQt(formatBriefTime(timeline_.date / kDay * kDay));
    const bool areClose =
        hasDate && xOf(timeline_.date) - xOf(timeline_.now) < fontMetrics().horizontalAdvance(date) + 12;
    paintMark(painter, timeline_.now, areClose ? "Now, and " + date : "Now", xOf(timeline_.now) > 130);
    if (hasDate) paintMark(painter, timeline_.date, areClose ? "" : date, true);

    painter.setPen(colorOf(ColorRole::kText));
    for (const LegendEntry& entry : layOutLegend()) {
        fill(painter, QRect(entry.area.left(), entry.area.center().y() - kSwatchSide / 2, kSwatchSide, kSwatchSide),
             timeline_, entry.share);
        const QRect area = entry.area.adjusted(kSwatchSide + 6, 0, 0, 0);
        painter.drawText(area, Qt::AlignVCenter | Qt::TextSingleLine,
                         fontMetrics().elidedText(entry.text, Qt::ElideMiddle, area.width()));
    }
}

void TimelineView::paintBars(QPainter& painter) const {
    const QRectF plot = plotArea();
    std::vector<double> totals(RuleTimeline::kNumBins);
    for (const RuleTimeline::Share& share : timeline_.shares)
        std::ranges::transform(totals, share.bytes, totals.begin(), std::plus());
    const double highest = std::ranges::max(totals);
    if (highest <= 0) {
        painter.setPen(colorOf(ColorRole::kMutedText));
        painter.drawText(plot, Qt::AlignCenter, "No used segment in this time falls to these rules.");
        return;
    }
    const auto edgeOf = [&](size_t bin) {
        return std::round(plot.left() + plot.width() * bin / RuleTimeline::kNumBins);
    };
    for (size_t bin = 0; bin < RuleTimeline::kNumBins; ++bin) {
        double bottom = plot.bottom();
        for (size_t index = 0; index < timeline_.shares.size(); ++index) {
            const double bytes = timeline_.shares[index].bytes[bin];
            if (bytes <= 0) continue;
            // A sliver of data must still show.
            const double height = std::max(std::round((plot.height() - 4) * bytes / highest), 2.0);
            bottom -= height;
            fill(painter, {edgeOf(bin), bottom, edgeOf(bin + 1) - edgeOf(bin), height}, timeline_, index);
        }
    }
}

void TimelineView::paintAxis(QPainter& painter) const {
    const double top = plotArea().bottom() + kBandHeight + 3;
    for (const Millis time : ticksIn(timeline_.range, width() / (fontMetrics().height() * 8))) {
        const QString text = toQt(formatBriefTime(time));
        const double x = xOf(time);
        const double length = fontMetrics().horizontalAdvance(text);
        if (x < length / 2 || x + length / 2 > width()) continue;
        painter.setPen(colorOf(ColorRole::kStrongBorder));
        painter.drawLine(QLineF(x, top, x, top + 3));
        painter.setPen(colorOf(ColorRole::kMutedText));
        painter.drawText(QPointF(x - length / 2, top + 4 + fontMetrics().ascent()), text);
    }
}

void TimelineView::paintMark(QPainter& painter, Millis time, const QString& text, bool isTextBefore) const {
    const double x = xOf(time);
    painter.setPen(QPen(colorOf(ColorRole::kText), 1, time == timeline_.now ? Qt::SolidLine : Qt::DashLine));
    painter.drawLine(QLineF(x, 2, x, plotArea().bottom() + kBandHeight + 3));
    painter.drawText(
        QPointF(isTextBefore ? x - 5 - fontMetrics().horizontalAdvance(text) : x + 5, fontMetrics().ascent()), text);
}

QString TimelineView::describeBin(size_t bin) const {
    const Millis length = (timeline_.range.end - timeline_.range.start) / Millis{RuleTimeline::kNumBins};
    const Millis unit = length >= kDay ? kDay : kMinute;
    const Millis start = timeline_.range.start + length * static_cast<Millis>(bin);
    QString text = "Around " + toQt(formatBriefTime((start + length / 2) / unit * unit)) + " UTC";
    for (const RuleTimeline::Share& share : timeline_.shares) {
        const bool wins = std::ranges::any_of(
            share.times, [&](const Interval& time) { return time.overlaps({start, start + length}); });
        if (wins || share.bytes[bin] > 0)
            text += "\n" + captionOf(share) + ": " + toQt(formatBytes(std::llround(share.bytes[bin])));
    }
    return text;
}

bool TimelineView::event(QEvent* event) {
    if (event->type() != QEvent::ToolTip || timeline_.range.isEmpty()) return QWidget::event(event);
    const auto* help = static_cast<QHelpEvent*>(event);
    const double share = (help->x() - plotArea().left()) / plotArea().width();
    const bool isInside = share >= 0 && share < 1 && help->y() <= plotArea().bottom() + kBandHeight + 3;
    QToolTip::showText(help->globalPos(),
                       isInside ? plainToolTip(describeBin(static_cast<size_t>(share * RuleTimeline::kNumBins))) : "",
                       this);
    return true;
}

void TimelineView::resizeEvent(QResizeEvent*) { fitHeight(); }

}  // namespace henge
