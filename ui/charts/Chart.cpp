#include "ui/charts/Chart.h"

#include <qcustomplot.h>

#include <QToolTip>
#include <array>

#include "core/base/Numbers.h"
#include "core/base/Units.h"
#include "ui/base/ShownZone.h"
#include "ui/base/Wording.h"
#include "ui/widgets/Controls.h"

namespace henge {

namespace {

QString valueText(double value, Unit unit, bool isBrief) {
    if (unit == Unit::kBytes) return toQt(formatBytes(std::llround(value)));
    if (unit == Unit::kMillis) return value == 0 ? "0" : toQt(formatDuration(value));
    if (unit == Unit::kShare) return percentText(value);
    const double size = std::abs(value);
    if (size >= 1e15) return QString::number(value, 'g', 4);
    for (const auto& [scale, suffix] : {std::pair{1e12, "T"}, {1e9, "G"}, {1e6, "M"}, {1e3, "k"}}) {
        if (isBrief && size >= scale) return QString::number(value / scale, 'g', 4) + suffix;
    }
    return size >= 1000 ? toQt(formatCount(std::llround(value))) : QString::number(value, 'g', 5);
}

class ValueTicker final : public QCPAxisTicker {
public:
    explicit ValueTicker(Unit unit) : unit_(unit) {
        setTickCount(4);
        setTickStepStrategy(tssReadability);
    }

private:
    double getTickStep(const QCPRange& range) override {
        if (unit_ == Unit::kBytes) return std::exp2(std::max(0.0, std::ceil(std::log2(range.size() / 4.5))));
        if (unit_ == Unit::kShare) return 0.25;
        const double step = QCPAxisTicker::getTickStep(range);
        return unit_ == Unit::kCount ? std::ceil(step) : step;
    }

    QString getTickLabel(double tick, const QLocale&, QChar, int) override { return valueText(tick, unit_, true); }

    Unit unit_;
};

TimeZone zoneOf(const ChartData& data) { return data.isDataTime ? TimeZone() : shownZone(); }

QString zoneNameOf(const ChartData& data) { return data.isDataTime ? "UTC" : shownZoneName(); }

/// Round times, as many as the axis has room for.
class TimeTicker final : public QCPAxisTicker {
public:
    TimeTicker(const QCPAxis& axis, TimeZone zone) : axis_(axis), zone_(zone) {}

private:
    double getTickStep(const QCPRange& range) override {
        mTickOrigin = -static_cast<double>(zone_.offsetAt(std::llround(range.upper)));
        const double least = range.size() / std::max(2, axis_.axisRect()->width() / 90);
        for (const Millis step : {kSecond, 5 * kSecond, 10 * kSecond, 15 * kSecond, 30 * kSecond, kMinute, 2 * kMinute,
                                  5 * kMinute, 15 * kMinute, 30 * kMinute, kHour, 3 * kHour, 6 * kHour, 12 * kHour}) {
            if (static_cast<double>(step) >= least) return step_ = static_cast<double>(step);
        }
        return step_ = std::ceil(least / kDay) * kDay;
    }

    QString getTickLabel(double tick, const QLocale&, QChar, int) override {
        const Millis time = zone_.toLocal(static_cast<Millis>(tick));
        if (step_ >= kMinute && time % kDay == 0) return toQt(formatBriefTime(time));
        return toQt(formatTime(floorMod(time, kDay))).mid(11, step_ < kMinute ? 8 : 5);
    }

    const QCPAxis& axis_;
    TimeZone zone_;
    double step_ = 0;
};

QColor colorOfSeries(const ChartData& data, size_t index) {
    const std::optional<Tone> tone = data.series[index].tone;
    return tone ? colorOf(roleOf(*tone)) : seriesColor(index);
}

QColor withAlpha(QColor color, int alpha) {
    color.setAlpha(alpha);
    return color;
}

QCPScatterStyle dotsOf(const QColor& color, double size) {
    return {QCPScatterStyle::ssCircle, QPen(Qt::NoPen), QBrush(color), size};
}

/// One with no neighbour to draw a line to.
bool hasLonePoint(const Series& series) {
    const auto isGap = [&](size_t index) {
        return index >= series.points.size() || std::isnan(series.points[index].value);
    };
    for (size_t index = 0; index < series.points.size(); ++index) {
        if (!isGap(index) && (index == 0 || isGap(index - 1)) && isGap(index + 1)) return true;
    }
    return false;
}

/// From zero, with some air above.
QCPRange valueRange(const ChartData& data) {
    if (data.unit == Unit::kShare) return {-0.04, 1.06};
    QCPRange range;
    for (const Series& series : data.series) {
        for (const Series::Point& point : series.points) {
            if (std::isfinite(point.value)) range.expand(point.value);
        }
    }
    if (range.size() == 0) range.upper = data.unit == Unit::kBytes ? 4096 : 4;
    // A line at zero would lose half its width.
    return {range.lower < 0 ? range.lower * 1.1 : -range.upper / 150, range.upper * 1.12};
}

Interval timeRange(const ChartData& data) {
    if (data.span) return *data.span;
    Interval range{kEternity.end, kEternity.start};
    for (const Series& series : data.series) {
        if (series.points.empty()) continue;
        range = {std::min(range.start, series.points.front().key), std::max(range.end, series.points.back().key)};
    }
    const Millis margin = range.isEmpty() ? kMinute : (range.end - range.start) / 150;
    return {range.start - margin, range.end + margin};
}

/// For steps, the point that holds at `time`; otherwise the nearest.
const Series::Point* pointNear(const Series& series, Millis time) {
    const auto after = std::ranges::upper_bound(series.points, time, {}, &Series::Point::key);
    if (after == series.points.begin())
        return series.points.empty() || series.style == Series::Style::kSteps ? nullptr : &*after;
    const auto before = std::prev(after);
    const bool isBefore = after == series.points.end() || series.style == Series::Style::kSteps ||
                          time - before->key <= after->key - time;
    return isBefore ? &*before : &*after;
}

void styleAxis(QCPAxis& axis, const QFont& font, bool isForValues) {
    axis.setBasePen(isForValues ? Qt::NoPen : QPen(colorOf(ColorRole::kStrongBorder)));
    axis.setTickPen(Qt::NoPen);
    axis.setSubTicks(false);
    axis.setTickLabelFont(font);
    axis.setTickLabelColor(colorOf(ColorRole::kMutedText));
    axis.setTickLabelPadding(7);
    axis.grid()->setPen(isForValues ? QPen(colorOf(ColorRole::kBorder)) : Qt::NoPen);
    axis.grid()->setZeroLinePen(Qt::NoPen);
}

}  // namespace

Chart::Chart() : plot_(new QCustomPlot), legend_(makeParagraph({}, "muted")), placeholder_(makeParagraph({}, "muted")) {
    // The one label with markup, for its coloured dots; drawLegend escapes the names.
    legend_->setTextFormat(Qt::RichText);
    placeholder_->setAlignment(Qt::AlignCenter);
    QVBoxLayout* column = makeColumn(0);
    column->setContentsMargins(10, 0, 6, 2);
    column->addWidget(legend_);
    column->addWidget(plot_, 1);
    column->addWidget(placeholder_, 1);
    setLayout(column);
    setMinimumHeight(fontMetrics().height() * 7);

    plot_->setFocusPolicy(Qt::NoFocus);
    plot_->plotLayout()->setMargins({});
    plot_->axisRect()->setMinimumMargins({8, 10, 28, 8});
    plot_->installEventFilter(this);
    connect(plot_->selectionRect(), &QCPSelectionRect::accepted, this, [this](const QRect& area) {
        const QCPRange range = plot_->selectionRect()->range(plot_->xAxis);
        if (std::abs(area.width()) < 8 || range.size() < kSecond) return;
        for (Chart* chart : linked_) chart->setZoom(Interval{std::llround(range.lower), std::llround(range.upper)});
    });
    redraw();
}

void Chart::setData(ChartData data) {
    if (data.unit != data_.unit || data.span.has_value() != data_.span.has_value() || !data.categories.empty() ||
        (zoom_ && !zoom_->overlaps(timeRange(data))))
        zoom_.reset();
    data_ = std::move(data);
    redraw();
}

void Chart::setPlaceholder(const QString& text) { placeholder_->setText(text); }

void Chart::linkTo(Chart& other) {
    linked_.push_back(&other);
    other.linked_.push_back(this);
    // Room for any label, so that one time has one place in both.
    const int left = fontMetrics().horizontalAdvance("00.0 MiB") + 12;
    for (Chart* chart : {this, &other}) chart->plot_->axisRect()->setMinimumMargins({left, 10, 28, 8});
}

void Chart::redraw() {
    const bool hasPoints =
        std::ranges::any_of(data_.series, [](const Series& series) { return !series.points.empty(); });
    plot_->setVisible(hasPoints);
    legend_->setVisible(hasPoints);
    placeholder_->setVisible(!hasPoints);
    plot_->clearPlottables();
    plot_->clearItems();
    cursor_ = nullptr;
    if (!hasPoints) return;

    const bool isOverTime = data_.categories.empty();
    QFont small = font();
    small.setPointSizeF(small.pointSizeF() * 0.9);
    plot_->setFont(small);
    plot_->setBackground(colorOf(ColorRole::kSurface));
    plot_->setBufferDevicePixelRatio(devicePixelRatioF());
    styleAxis(*plot_->xAxis, small, !isOverTime);
    styleAxis(*plot_->yAxis, small, isOverTime);
    plot_->yAxis->setRangeReversed(!isOverTime);
    plot_->setSelectionRectMode(isOverTime ? QCP::srmCustom : QCP::srmNone);
    plot_->selectionRect()->setPen(colorOf(ColorRole::kAccent));
    plot_->selectionRect()->setBrush(withAlpha(colorOf(ColorRole::kAccent), 30));
    QCPAxis* values = isOverTime ? plot_->yAxis : plot_->xAxis;
    values->setTicker(QSharedPointer<ValueTicker>::create(data_.unit));
    values->setRange(valueRange(data_));
    isOverTime ? drawOverTime() : drawBars();
    drawLegend();
    plot_->replot(QCustomPlot::rpQueuedReplot);
}

void Chart::drawOverTime() {
    const Interval span = zoom_.value_or(timeRange(data_));
    const auto end = static_cast<double>(span.end);
    plot_->xAxis->setTicker(QSharedPointer<TimeTicker>::create(*plot_->xAxis, zoneOf(data_)));
    plot_->xAxis->setRange(static_cast<double>(span.start), end);

    for (size_t index = 0; index < data_.series.size(); ++index) {
        const Series& series = data_.series[index];
        const QColor color = colorOfSeries(data_, index);
        QVector<QCPGraphData> points;
        points.reserve(std::ssize(series.points) + 1);
        for (const auto& [key, value] : series.points) points.append({static_cast<double>(key), value});
        if (series.style == Series::Style::kSteps && !points.empty() && points.back().key < end)
            points.append({end, points.back().value});

        QCPGraph* graph = plot_->addGraph();
        graph->data()->set(points, true);
        // Qt strokes a long line quickly only if it is one pixel wide.
        graph->setPen(QPen(color, points.size() > 1000 ? 0 : 1.6, Qt::SolidLine, Qt::FlatCap, Qt::RoundJoin));
        // Steps have no slanted edge to smooth, and many are drawn several times as fast without.
        if (series.style == Series::Style::kSteps && points.size() > 60) {
            graph->setPen(QPen(color, 0));
            graph->setAntialiased(false);
            graph->setAntialiasedFill(false);
        }
        graph->setLineStyle(
            std::array{QCPGraph::lsLine, QCPGraph::lsStepLeft, QCPGraph::lsNone}[static_cast<size_t>(series.style)]);
        if (series.style == Series::Style::kDots) {
            graph->setScatterStyle(dotsOf(withAlpha(color, 190), 6));
            continue;
        }
        if (data_.series.size() <= 2) graph->setBrush(withAlpha(color, 26));
        if (series.style == Series::Style::kLine && hasLonePoint(series)) graph->setScatterStyle(dotsOf(color, 4));
        if (series.style == Series::Style::kSteps && data_.span && !zoom_ && !points.empty()) {
            // The present value, which would not show while the line is young.
            auto* latest = new QCPItemTracer(plot_);
            latest->setClipToAxisRect(false);
            latest->position->setCoords(end, points.back().value);
            latest->setStyle(QCPItemTracer::tsCircle);
            latest->setPen(Qt::NoPen);
            latest->setBrush(color);
        }
    }

    for (const ChartData::Level& level : data_.levels) {
        auto* line = new QCPItemStraightLine(plot_);
        line->point1->setCoords(0, level.value);
        line->point2->setCoords(end, level.value);
        line->setPen(QPen(colorOf(ColorRole::kFaintText), 1, Qt::DashLine));
        auto* name = new QCPItemText(plot_);
        name->setClipToAxisRect(false);
        name->position->setCoords(end, level.value);
        name->setPositionAlignment(Qt::AlignLeft | Qt::AlignVCenter);
        name->setPadding({4, 0, 0, 0});
        name->setFont(plot_->font());
        name->setColor(colorOf(ColorRole::kMutedText));
        name->setBrush(colorOf(ColorRole::kSurface));
        name->setText(level.name);
    }

    if (data_.moment) {
        auto* line = new QCPItemStraightLine(plot_);
        line->point1->setCoords(static_cast<double>(*data_.moment), 0);
        line->point2->setCoords(static_cast<double>(*data_.moment), plot_->yAxis->range().upper);
        line->setPen(QPen(colorOf(ColorRole::kWarning), 1.6));
    }
    cursor_ = new QCPItemStraightLine(plot_);
    cursor_->setPen(colorOf(ColorRole::kFaintText));
    setCursorTime(cursorTime_);
}

void Chart::drawBars() {
    auto names = QSharedPointer<QCPAxisTickerText>::create();
    auto* bars = new QCPBars(plot_->yAxis, plot_->xAxis);
    const int lineHeight = QFontMetrics(plot_->font()).height();
    const int numShown =
        std::clamp(plot_->height() / (lineHeight + 2) - 2, 1, static_cast<int>(data_.categories.size()));
    for (const auto& [key, value] : data_.series.front().points) {
        if (key >= numShown) break;
        names->addTick(static_cast<double>(key),
                       fontMetrics().elidedText(data_.categories[key].simplified(), Qt::ElideRight, lineHeight * 11));
        bars->addData(static_cast<double>(key), value);
    }
    bars->setPen(Qt::NoPen);
    bars->setBrush(seriesColor(0));
    bars->setWidth(numShown < 4 ? 0.3 : 0.62);
    plot_->yAxis->setTicker(names);
    plot_->yAxis->setRange(-0.6, numShown - 0.4);
}

void Chart::drawLegend() {
    QStringList entries;
    for (size_t index = 0; index < data_.series.size(); ++index) {
        const Series& series = data_.series[index];
        if (series.points.empty()) continue;
        const QString name = fontMetrics().elidedText(series.name, Qt::ElideMiddle, 180).toHtmlEscaped();
        entries
            << QString("<nobr><span style='color:%1'>●</span> %2</nobr>").arg(colorOfSeries(data_, index).name(), name);
    }
    if (!data_.categories.empty()) {
        const int numShown = plot_->plottable()->interface1D()->dataCount();
        if (numShown < std::ssize(data_.categories)) entries << QString("First %1 rows").arg(numShown);
    }
    if (data_.categories.empty())
        entries << QString("<nobr>(%1)</nobr>").arg(zoneNameOf(data_) == "UTC" ? "UTC" : "local time");
    if (zoom_) entries << "Double-click to zoom out";
    legend_->setText(entries.join("&nbsp;&nbsp;&nbsp; "));
}

void Chart::setZoom(std::optional<Interval> zoom) {
    zoom_ = zoom;
    redraw();
}

void Chart::setCursorTime(std::optional<Millis> time) {
    cursorTime_ = time;
    if (!cursor_) return;
    cursor_->setVisible(time.has_value());
    cursor_->point1->setCoords(static_cast<double>(time.value_or(0)), 0);
    cursor_->point2->setCoords(static_cast<double>(time.value_or(0)), plot_->yAxis->range().upper);
    plot_->replot(QCustomPlot::rpQueuedReplot);
}

void Chart::pointAt(const QPoint& position) {
    QString text;
    std::optional<Millis> time;
    if (!plot_->axisRect()->rect().contains(position)) {
        text.clear();
    } else if (data_.categories.empty()) {
        time = std::llround(plot_->xAxis->pixelToCoord(position.x()));
        const auto reach = static_cast<Millis>(plot_->xAxis->range().size() / 20);
        Millis shownTime = *time;
        for (const Series& series : data_.series) {
            const Series::Point* point = pointNear(series, *time);
            if (!point || std::isnan(point->value)) continue;
            if (series.style != Series::Style::kSteps) {
                if (std::abs(point->key - *time) > reach) continue;
                shownTime = point->key;
            }
            text += '\n' + series.name + ": " + valueText(point->value, data_.unit, false);
        }
        if (!text.isEmpty())
            text.prepend(toQt(formatBriefTime(zoneOf(data_).toLocal(shownTime - shownTime % kSecond))) + ' ' +
                         zoneNameOf(data_));
    } else if (const auto bar = std::llround(plot_->yAxis->pixelToCoord(position.y()));
               bar >= 0 && bar < std::ssize(data_.categories)) {
        text = data_.categories[bar] + ": " + valueText(data_.series.front().points[bar].value, data_.unit, false);
    }
    for (Chart* chart : linked_) chart->setCursorTime(time);
    QToolTip::showText(plot_->mapToGlobal(position), plainToolTip(text), plot_);
}

void Chart::changeEvent(QEvent* event) {
    const QEvent::Type type = event->type();
    if (type == QEvent::PaletteChange || type == QEvent::StyleChange || type == QEvent::LocaleChange) redraw();
}

bool Chart::eventFilter(QObject*, QEvent* event) {
    if (event->type() == QEvent::MouseMove) pointAt(static_cast<QMouseEvent*>(event)->pos());
    if (event->type() == QEvent::Resize && !data_.categories.empty()) redraw();
    for (Chart* chart : linked_) {
        if (event->type() == QEvent::Leave) chart->setCursorTime({});
        if (event->type() == QEvent::MouseButtonDblClick) chart->setZoom({});
    }
    return false;
}

}  // namespace henge
