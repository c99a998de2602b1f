#include "ui/segments/CoverageView.h"

#include <QKeyEvent>
#include <QPainter>
#include <QScrollBar>
#include <QToolTip>
#include <cmath>
#include "core/base/Units.h"
#include "ui/base/Wording.h"
#include "ui/theme/Theme.h"
#include "ui/widgets/TimeTicks.h"

namespace henge {

namespace {

constexpr int kMargin = 14;
constexpr int kBinPixels = 3;
constexpr int kLeastDragPixels = 6;
constexpr Millis kShortestRange = 10 * kMinute;
constexpr Millis kLongestRange = kDay * 365 * 10'000;

enum class Mark : uint8_t { kServed, kUnderReplicated, kUnavailable, kUnserved, kGap };

constexpr std::pair<Mark, const char*> kLegend[] = {{Mark::kServed, "Served"},
                                                    {Mark::kUnderReplicated, "Under-replicated"},
                                                    {Mark::kUnavailable, "Unavailable"},
                                                    {Mark::kUnserved, "No copy known"},
                                                    {Mark::kGap, "Gap"}};

std::optional<Mark> markOf(const CoverageBin& bin) {
    if (bin.numUnavailable > 0) return Mark::kUnavailable;
    if (bin.numUnderReplicated > 0) return Mark::kUnderReplicated;
    if (bin.hasGap) return Mark::kGap;
    if (bin.numUnserved > 0) return Mark::kUnserved;
    return bin.numSegments > 0 ? std::optional(Mark::kServed) : std::nullopt;
}

/// Faults stand taller and gaps are a line, so that colour is not the only sign.
void paintMark(QPainter& painter, QRectF area, Mark mark, bool isOtherVersion = false) {
    constexpr ColorRole kRoles[] = {ColorRole::kAccent, ColorRole::kWarning, ColorRole::kBad, ColorRole::kFaintText,
                                    ColorRole::kMutedText};
    constexpr double kInsets[] = {0.2, 0.1, 0, 0.3, 0.46};
    QColor color = colorOf(kRoles[static_cast<size_t>(mark)]);
    if (mark == Mark::kServed && isOtherVersion) color.setAlpha(150);
    const double inset = area.height() * kInsets[static_cast<size_t>(mark)];
    painter.fillRect(area.adjusted(0, inset, 0, -inset), color);
}

QString describe(const CoverageBin& bin, const Interval& time) {
    QStringList lines{spanText({time.start / kMinute * kMinute, time.end / kMinute * kMinute + kMinute}) + " UTC",
                      toQt(countOf(bin.numSegments, "segment"))};
    const auto add = [&](int64_t count, const char* what) {
        if (count > 0) lines << toQt(formatCount(count)) + what;
    };
    add(bin.numUnavailable, " unavailable");
    add(bin.numUnderReplicated, " under-replicated");
    add(bin.numUnserved, " with no copy known");
    add(bin.numHidden, " more overshadowed or unused");
    if (bin.hasGap) lines << "No segment covers some of this time";
    if (bin.numSegments > 0) lines << "Newest version " + toQt(bin.newestVersion.str());
    return lines.join('\n');
}

}  // namespace

CoverageView::CoverageView(std::function<void(Name, const Interval&)> onChosen) : onChosen_(std::move(onChosen)) {
    setObjectName("coverage");
    setAccessibleName("Timeline of each datasource");
    setFrameShape(NoFrame);
    setFocusPolicy(Qt::StrongFocus);
    viewport()->setAutoFillBackground(false);
}

void CoverageView::setSearch(std::shared_ptr<const SegmentSearch> search, std::string filter) {
    search_ = std::move(search);
    filter_ = std::move(filter);
    measure();
}

void CoverageView::showAll() {
    wanted_.reset();
    measure();
}

void CoverageView::measure() {
    if (!search_) return;
    job_.start(
        [search = search_, filter = filter_, range = wanted_, numBins = std::max(plotArea().width() / kBinPixels, 1)](
            const std::stop_token& stop) { return coverageOf(*search, filter, range, numBins, stop); },
        [this](Coverage coverage) {
            coverage_ = std::move(coverage);
            currentLane_ = std::min(currentLane_, std::max(static_cast<int>(coverage_.lanes.size()) - 1, 0));
            fitScrollBar();
            viewport()->update();
        });
}

void CoverageView::fitScrollBar() {
    verticalScrollBar()->setRange(
        0, std::max(static_cast<int>(coverage_.lanes.size()) * laneHeight() - plotArea().height(), 0));
    verticalScrollBar()->setSingleStep(laneHeight());
    verticalScrollBar()->setPageStep(plotArea().height());
}

void CoverageView::zoomTo(const Interval& range) {
    const Millis length = range.end - range.start;
    if (length < kShortestRange || length > kLongestRange) return;
    wanted_ = range;
    viewport()->update();
    measure();
}

void CoverageView::zoomAround(Millis time, double factor) {
    const auto scaled = [&](Millis edge) { return time + std::llround(static_cast<double>(edge - time) * factor); };
    zoomTo({scaled(shownRange().start), scaled(shownRange().end)});
}

void CoverageView::choose(int lane, const Interval& interval) const {
    if (lane >= 0 && lane < std::ssize(coverage_.lanes)) onChosen_(coverage_.lanes[lane].dataSource, interval);
}

QRect CoverageView::plotArea() const {
    const int line = fontMetrics().height();
    return viewport()->rect().adjusted(std::min(line * 11, width() / 4), 2 * line, -kMargin, -(line * 3 + 8));
}

QRect CoverageView::laneArea(int lane) const {
    const QRect plot = plotArea();
    return {plot.left(), plot.top() + lane * laneHeight() - verticalScrollBar()->value(), plot.width(), laneHeight()};
}

int CoverageView::laneAt(const QPoint& point) const {
    const int lane = (point.y() - laneArea(0).top()) / laneHeight();
    return point.y() >= plotArea().top() && point.y() <= plotArea().bottom() && lane < std::ssize(coverage_.lanes)
               ? lane
               : -1;
}

double CoverageView::xOf(Millis time) const {
    const Interval range = shownRange();
    return plotArea().left() +
           plotArea().width() * static_cast<double>(time - range.start) / static_cast<double>(range.end - range.start);
}

Millis CoverageView::timeAt(int x) const {
    const double share = std::clamp((x - plotArea().left()) / static_cast<double>(plotArea().width()), 0.0, 1.0);
    return shownRange().start + std::llround(share * static_cast<double>(shownRange().end - shownRange().start));
}

size_t CoverageView::binAt(int x) const {
    const Interval first = coverage_.binAt(0);
    return std::clamp<Millis>((timeAt(x) - first.start) / (first.end - first.start), 0,
                              static_cast<Millis>(coverage_.numBins) - 1);
}

void CoverageView::paintEvent(QPaintEvent*) {
    QPainter painter(viewport());
    if (coverage_.lanes.empty()) {
        painter.setPen(colorOf(ColorRole::kMutedText));
        return painter.drawText(
            viewport()->rect(), Qt::AlignCenter,
            coverage_.numBins == 0 ? "Drawing the timeline…" : "No segment matches every word of the filter.");
    }
    paintAxis(painter);
    paintLegend(painter);
    const QRect plot = plotArea();
    for (int lane = std::max(laneAt(plot.topLeft()), 0);
         lane < std::ssize(coverage_.lanes) && laneArea(lane).top() < plot.bottom(); ++lane)
        paintLane(painter, lane);
    if (!drag_) return;
    QColor shade = colorOf(ColorRole::kText);
    shade.setAlpha(40);
    painter.setClipRect(plot);
    painter.fillRect(QRect(QPoint(drag_->first, plot.top()), QPoint(drag_->second, plot.bottom())).normalized(), shade);
}

void CoverageView::paintLane(QPainter& painter, int lane) const {
    const QRect plot = plotArea();
    const QRect area = laneArea(lane);
    painter.setClipRect(QRect(0, plot.top(), width(), plot.height()));
    if (lane == currentLane_ && hasFocus())
        painter.fillRect(QRect(0, area.top(), plot.left() - 6, area.height()), colorOf(ColorRole::kSelection));
    const QRect label(kMargin, area.top(), plot.left() - 2 * kMargin, area.height());
    painter.setPen(colorOf(ColorRole::kText));
    painter.drawText(
        label, Qt::AlignVCenter | Qt::TextSingleLine,
        fontMetrics().elidedText(toQt(coverage_.lanes[lane].dataSource.str()), Qt::ElideMiddle, label.width()));

    painter.setClipRect(plot);
    Name version;
    bool isOtherVersion = true;
    for (size_t index = 0; index < coverage_.numBins; ++index) {
        const CoverageBin& bin = coverage_.lanes[lane].bins[index];
        if (bin.numSegments > 0 && std::exchange(version, bin.newestVersion) != bin.newestVersion)
            isOtherVersion = !isOtherVersion;
        const auto edge = [&](Millis time) { return std::round(std::clamp<double>(xOf(time), 0, width())); };
        const Interval time = coverage_.binAt(index);
        const QRectF cell(QPointF(edge(time.start), area.top() + 3), QPointF(edge(time.end), area.bottom() - 2));
        if (const auto mark = markOf(bin)) paintMark(painter, cell, *mark, isOtherVersion);
        if (bin.numHidden > 0)
            painter.fillRect(QRectF(cell.left(), cell.bottom() - 2, cell.width(), 2), colorOf(ColorRole::kFaintText));
    }
}

void CoverageView::paintAxis(QPainter& painter) const {
    const QRect plot = plotArea();
    const int baseline = plot.top() - 8;
    painter.setPen(colorOf(ColorRole::kMutedText));
    painter.drawText(kMargin, baseline, "Time (UTC)");
    for (const Millis time : ticksIn(shownRange(), plot.width() / (fontMetrics().height() * 9))) {
        const QString text = toQt(formatBriefTime(time));
        const double x = xOf(time);
        const double half = fontMetrics().horizontalAdvance(text) / 2.0;
        if (x < plot.left() || x + half > viewport()->width()) continue;
        painter.setPen(colorOf(ColorRole::kBorder));
        painter.drawLine(QLineF(x, plot.top() - 4, x,
                                std::min(plot.bottom(), laneArea(static_cast<int>(coverage_.lanes.size())).top())));
        painter.setPen(colorOf(ColorRole::kMutedText));
        painter.drawText(QPointF(x - half, baseline), text);
    }
}

void CoverageView::paintLegend(QPainter& painter) const {
    const int line = fontMetrics().height();
    const int top = plotArea().bottom() + line / 2;
    int left = kMargin;
    painter.setPen(colorOf(ColorRole::kMutedText));
    for (const auto& [mark, text] : kLegend) {
        paintMark(painter, QRect(left, top, line * 3 / 4, line), mark);
        painter.drawText(left + line, top + fontMetrics().ascent(), text);
        left += 2 * line + fontMetrics().horizontalAdvance(text);
    }
    const QString hint =
        "The shade changes with the version; a line below marks hidden ones. Drag to zoom, click to list.";
    painter.drawText(kMargin, top + line + 4 + fontMetrics().ascent(),
                     fontMetrics().elidedText(hint, Qt::ElideRight, viewport()->width() - 2 * kMargin));
}

bool CoverageView::viewportEvent(QEvent* event) {
    if (event->type() != QEvent::ToolTip) return QAbstractScrollArea::viewportEvent(event);
    const auto* help = static_cast<QHelpEvent*>(event);
    QString text;
    if (const int lane = laneAt(help->pos()); lane >= 0) {
        const size_t bin = binAt(help->x());
        text = toQt(coverage_.lanes[lane].dataSource.str());
        if (plotArea().contains(help->pos()))
            text += '\n' + describe(coverage_.lanes[lane].bins[bin], coverage_.binAt(bin));
    }
    QToolTip::showText(help->globalPos(), text.isEmpty() ? text : plainToolTip(text), this);
    return true;
}

void CoverageView::resizeEvent(QResizeEvent*) {
    fitScrollBar();
    measure();
}

void CoverageView::keyPressEvent(QKeyEvent* event) {
    if (coverage_.lanes.empty()) return event->ignore();
    const Interval range = shownRange();
    const Millis quarter = (range.end - range.start) / 4;
    switch (event->key()) {
        case Qt::Key_Plus:
        case Qt::Key_Equal: return zoomAround(range.start + 2 * quarter, 0.5);
        case Qt::Key_Minus: return zoomAround(range.start + 2 * quarter, 2);
        case Qt::Key_Left: return zoomTo({range.start - quarter, range.end - quarter});
        case Qt::Key_Right: return zoomTo({range.start + quarter, range.end + quarter});
        case Qt::Key_Home: return showAll();
        case Qt::Key_Return:
        case Qt::Key_Enter: return choose(currentLane_, range);
        case Qt::Key_Up:
        case Qt::Key_Down: break;
        default: return QAbstractScrollArea::keyPressEvent(event);
    }
    currentLane_ = std::clamp(currentLane_ + (event->key() == Qt::Key_Up ? -1 : 1), 0,
                              static_cast<int>(coverage_.lanes.size()) - 1);
    const int top = currentLane_ * laneHeight();
    verticalScrollBar()->setValue(
        std::min(std::max(verticalScrollBar()->value(), top + laneHeight() - plotArea().height()), top));
    viewport()->update();
}

void CoverageView::wheelEvent(QWheelEvent* event) {
    if (coverage_.lanes.empty() || !(event->modifiers() & Qt::ControlModifier))
        return QAbstractScrollArea::wheelEvent(event);
    zoomAround(timeAt(event->position().toPoint().x()), std::pow(0.7, event->angleDelta().y() / 120.0));
}

void CoverageView::mousePressEvent(QMouseEvent* event) {
    if (event->button() == Qt::LeftButton && !coverage_.lanes.empty()) drag_ = {event->pos().x(), event->pos().x()};
}

void CoverageView::mouseMoveEvent(QMouseEvent* event) {
    if (drag_) drag_->second = event->pos().x();
    viewport()->update();
}

void CoverageView::mouseReleaseEvent(QMouseEvent* event) {
    const auto drag = std::exchange(drag_, std::nullopt);
    viewport()->update();
    if (!drag || coverage_.lanes.empty()) return;
    const auto [left, right] = std::minmax({drag->first, event->pos().x()});
    if (right - left >= kLeastDragPixels) return zoomTo({timeAt(left), timeAt(right)});
    choose(laneAt(event->pos()), left < plotArea().left() ? shownRange() : coverage_.binAt(binAt(left)));
}

}  // namespace henge
