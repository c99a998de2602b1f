#include "ui/servers/ServerMap.h"

#include <QHelpEvent>
#include <QPainter>
#include <QPainterPath>
#include <QScrollArea>
#include <QToolTip>
#include <cmath>
#include "core/base/Units.h"
#include "ui/base/Wording.h"
#include "ui/widgets/Controls.h"

namespace henge {

namespace {

constexpr size_t kMostNamedTiles = 36;
constexpr size_t kMostArrows = 12;
constexpr int kRadius = 6;

/// "+3 −1"
QString queueMarks(const QueueCounts& queue) {
    QStringList marks;
    if (queue.numToLoad > 0) marks << '+' + toQt(formatCount(queue.numToLoad));
    if (queue.numToDrop > 0) marks << "−" + toQt(formatCount(queue.numToDrop));
    return marks.join(' ');
}

Cell fillOf(const MapServer& server) {
    return server.inventory.hasData() ? fillCell(server.served.numBytes, server.maxBytes) : blankCell();
}

/// Where the line from the tile's centre towards `target` leaves it.
QPointF edgeOf(const QRectF& tile, const QPointF& target) {
    const QPointF way = target - tile.center();
    const double reach =
        std::max({std::abs(way.x()) / (tile.width() / 2), std::abs(way.y()) / (tile.height() / 2), 1.0});
    return tile.center() + way / reach;
}

}  // namespace

ServerMap::ServerMap(std::function<void(Name)> onChosen) : onChosen_(std::move(onChosen)) {
    setObjectName("serverMap");
    setAccessibleName("Map of tiers and servers");
    setFocusPolicy(Qt::StrongFocus);
}

void ServerMap::setServers(std::vector<MapServer> servers, std::vector<SegmentFlow> flows, Millis clock) {
    servers_ = std::move(servers);
    std::ranges::stable_sort(servers_, {}, &MapServer::tier);
    flows_ = std::move(flows);
    clock_ = clock;
    if (indexOf(selected_) < 0) selected_ = {};
    arrange();
    update();
}

bool ServerMap::isDense() const { return servers_.size() > kMostNamedTiles; }

void ServerMap::arrange() {
    const int em = fontMetrics().height();
    const int gap = isDense() ? 4 : em * 3 / 2;
    const int room = width() - 2 * kGap;
    const int numColumns = std::max(1, (room + gap) / ((isDense() ? em * 5 / 2 : em * 11) + gap));
    const QSize size((room + gap) / numColumns - gap, isDense() ? em * 7 / 4 : em * 4);
    tiles_.clear();
    bands_.clear();
    int top = 4;
    for (auto first = servers_.begin(); first != servers_.end();) {
        const auto last =
            std::find_if(first, servers_.end(), [&](const MapServer& each) { return each.tier != first->tier; });
        Band& band = bands_.emplace_back(Band{{kGap, top, room, em * 2}, toQt(first->tier.str())});
        top += em * 2 + 2;
        Holding held;
        int64_t maxBytes = 0;
        int place = 0;
        for (; first != last; ++first, ++place) {
            tiles_.emplace_back(QPoint(kGap + place % numColumns * (size.width() + gap),
                                       top + place / numColumns * (size.height() + gap)),
                                size);
            held.add(1, first->served.numBytes);
            maxBytes += first->maxBytes;
        }
        band.remark = toQt(countOf(place, "server")) + ", " + fillText(held.numBytes, maxBytes);
        top = tiles_.back().bottom() + em * 3 / 2;
    }
    setMinimumHeight(top);
}

int ServerMap::indexOf(Name server) const {
    const auto found = std::ranges::find(servers_, server, &MapServer::name);
    return found == servers_.end() ? -1 : static_cast<int>(found - servers_.begin());
}

int ServerMap::indexAt(const QPoint& position) const {
    const auto found = std::ranges::find_if(tiles_, [&](const QRect& tile) { return tile.contains(position); });
    return found == tiles_.end() ? -1 : static_cast<int>(found - tiles_.begin());
}

QRect ServerMap::tileOf(Name server) const { return indexOf(server) < 0 ? QRect() : tiles_[indexOf(server)]; }

void ServerMap::choose(int index) {
    if (index < 0 || index >= std::ssize(servers_)) return;
    selected_ = servers_[index].name;
    for (QWidget* above = parentWidget(); above; above = above->parentWidget()) {
        if (auto* area = qobject_cast<QScrollArea*>(above))
            area->ensureVisible(tiles_[index].center().x(), tiles_[index].center().y(), 0, tiles_[index].height());
    }
    update();
    onChosen_(selected_);
}

void ServerMap::mousePressEvent(QMouseEvent* event) { choose(indexAt(event->pos())); }

void ServerMap::keyPressEvent(QKeyEvent* event) {
    const int key = event->key();
    const int current = indexOf(selected_);
    const int step = key == Qt::Key_Right || key == Qt::Key_Down ? 1
                     : key == Qt::Key_Left || key == Qt::Key_Up  ? -1
                                                                 : 0;
    if (step == 0 && key != Qt::Key_Space && key != Qt::Key_Return) return QWidget::keyPressEvent(event);
    if (current < 0 || (key != Qt::Key_Down && key != Qt::Key_Up)) return choose(current < 0 ? 0 : current + step);
    int nearest = -1;
    const auto offsetOf = [&](int index) { return std::abs(tiles_[index].x() - tiles_[current].x()); };
    for (int index = current; index >= 0 && index < std::ssize(tiles_); index += step) {
        if (tiles_[index].y() == tiles_[current].y()) continue;
        if (nearest >= 0 && tiles_[index].y() != tiles_[nearest].y()) break;
        if (nearest < 0 || offsetOf(index) < offsetOf(nearest)) nearest = index;
    }
    choose(nearest);
}

QString ServerMap::describe(const MapServer& server) const {
    QStringList lines{toQt(server.name.str()), serverStateCell(server, server.isDraining).text};
    if (server.inventory.hasData())
        lines << toQt(countOf(server.served.numSegments, "segment")) + ", " +
                     fillText(server.served.numBytes, server.maxBytes);
    if (!server.queue.text().isEmpty()) lines << server.queue.text();
    for (const SegmentFlow& flow : flows_) {
        if (lines.size() >= 10 || (flow.from != server.name && flow.to != server.name)) continue;
        lines << toQt(fmt::format("{} moved {} {}", countOf(flow.moved.numSegments, "segment"),
                                  flow.to == server.name ? "here from" : "to",
                                  (flow.to == server.name ? flow.from : flow.to).str()));
    }
    return lines.join('\n');
}

bool ServerMap::event(QEvent* event) {
    if (event->type() != QEvent::ToolTip) return QWidget::event(event);
    const auto* help = static_cast<QHelpEvent*>(event);
    const int index = indexAt(help->pos());
    QToolTip::showText(help->globalPos(), index < 0 ? QString() : plainToolTip(describe(servers_[index])), this);
    return true;
}

void ServerMap::resizeEvent(QResizeEvent*) { arrange(); }

void ServerMap::paintTile(QPainter& painter, const MapServer& server, const QRect& tile) const {
    const Cell fill = fillOf(server);
    const Cell state = serverStateCell(server, server.isDraining);
    const bool isWell = state.tone == Tone::kGood;
    const bool isSelected = server.name == selected_;
    const QRectF outline = QRectF(tile).adjusted(0.5, 0.5, -0.5, -0.5);
    QColor level =
        colorOf(fill.tone == Tone::kWarning || fill.tone == Tone::kBad ? roleOf(fill.tone) : ColorRole::kAccent);
    level.setAlpha(60);
    // Hundreds of round corners take long to draw.
    const int radius = isDense() ? 0 : kRadius;
    painter.setRenderHint(QPainter::Antialiasing, !isDense());
    painter.setPen(Qt::NoPen);
    painter.setBrush(level);
    painter.setClipRect(
        QRectF(tile.topLeft(), QSizeF(tile.width() * std::clamp(fill.bar.value_or(0), 0.0, 1.0), tile.height())));
    painter.drawRoundedRect(outline, radius, radius);
    painter.setClipping(false);
    painter.setBrush(Qt::NoBrush);
    painter.setPen(QPen(colorOf(isSelected ? ColorRole::kAccent
                                : isWell   ? ColorRole::kStrongBorder
                                           : roleOf(state.tone)),
                        isSelected ? 2 : 1, isWell ? Qt::SolidLine : Qt::DashLine));
    painter.drawRoundedRect(outline, radius, radius);

    const QString marks = queueMarks(server.queue);
    painter.setPen(colorOf(ColorRole::kText));
    if (isDense()) {
        painter.drawText(tile, Qt::AlignCenter,
                         fill.bar ? QString::number(std::lround(*fill.bar * 100)) + '%' : fill.text);
        if (!marks.isEmpty()) painter.fillRect(tile.right() - 7, tile.top() + 3, 4, 4, colorOf(ColorRole::kAccent));
        return;
    }
    const QRect inner = tile.adjusted(10, 7, -10, -7);
    const QFontMetrics metrics = fontMetrics();
    painter.drawText(inner, Qt::AlignTop, metrics.elidedText(toQt(server.name.str()), Qt::ElideMiddle, inner.width()));
    painter.drawText(inner, Qt::AlignVCenter,
                     server.inventory.hasData() ? fillText(server.served.numBytes, server.maxBytes) : "Fill unknown");
    painter.setPen(colorOf(ColorRole::kAccent));
    painter.drawText(inner, Qt::AlignBottom | Qt::AlignRight, marks);
    painter.setPen(colorOf(isWell ? ColorRole::kMutedText : roleOf(state.tone)));
    painter.drawText(inner, Qt::AlignBottom,
                     metrics.elidedText(isWell ? toQt(countOf(server.served.numSegments, "segment")) : state.text,
                                        Qt::ElideRight, inner.width() - metrics.horizontalAdvance(marks + ' ')));
}

void ServerMap::paintFlow(QPainter& painter, const SegmentFlow& flow) const {
    const QRectF from = tileOf(flow.from);
    const QRectF to = tileOf(flow.to);
    if (from.isEmpty() || to.isEmpty()) return;
    QPainterPath path;
    const QPointF way = to.center() - from.center();
    if (way.y() == 0 && !isDense()) {
        // Below the row, clear of the tiles between. It leaves and enters on other sides than its opposite does.
        const QPointF side(std::copysign(from.width() / 5, way.x()), 0);
        const QPointF start = QPointF(from.center().x(), from.bottom()) + (way.x() > 0 ? side : 2 * side);
        const QPointF end = QPointF(to.center().x(), to.bottom()) - (way.x() > 0 ? side : 2 * side);
        const QPointF depth(0, fontMetrics().height() * (std::abs(way.x()) > 1.5 * from.width() ? 1.8 : 1.2));
        path.moveTo(start);
        path.cubicTo(start + depth, end + depth, end);
    } else {
        // It bends to one side, so that the two directions between two servers stay apart.
        const QPointF bend = (from.center() + to.center()) / 2 + QPointF(way.y(), -way.x()) / 12;
        path.moveTo(edgeOf(from, bend));
        path.quadTo(bend, edgeOf(to, bend));
    }
    const QPointF tip = path.currentPosition();
    const double age = std::clamp(static_cast<double>(clock_ - flow.lastAt) / kFlowAge, 0.0, 1.0);
    QColor color = colorOf(ColorRole::kAccent);
    color.setAlphaF(static_cast<float>(1 - 0.75 * age));
    painter.strokePath(path, QPen(color, std::min(1.5 + std::log10(static_cast<double>(flow.moved.numSegments)), 3.5)));
    const QLineF back =
        QLineF(tip, path.pointAtPercent(path.percentAtLength(std::max(path.length() - 9, 0.0)))).unitVector();
    const QPointF along = (back.p2() - back.p1()) * 9;
    const QPointF across(along.y() / 2, -along.x() / 2);
    painter.setPen(Qt::NoPen);
    painter.setBrush(color);
    painter.drawPolygon(QPolygonF({tip, tip + along + across, tip + along - across}));
}

void ServerMap::paintEvent(QPaintEvent* event) {
    QPainter painter(this);
    if (servers_.empty()) {
        painter.setPen(colorOf(ColorRole::kMutedText));
        painter.drawText(rect(), Qt::AlignCenter, "No Historical is running.");
    }
    QFont strong = font();
    strong.setWeight(QFont::Medium);
    for (const Band& band : bands_) {
        const QString tier = QFontMetrics(strong).elidedText(band.tier, Qt::ElideMiddle, band.heading.width() / 2);
        painter.setFont(strong);
        painter.setPen(colorOf(ColorRole::kText));
        painter.drawText(band.heading, Qt::AlignVCenter, tier);
        painter.setFont(font());
        painter.setPen(colorOf(ColorRole::kMutedText));
        painter.drawText(band.heading.adjusted(QFontMetrics(strong).horizontalAdvance(tier) + kGap, 0, 0, 0),
                         Qt::AlignVCenter, band.remark);
    }
    for (size_t index = 0; index < servers_.size(); ++index) {
        if (tiles_[index].intersects(event->rect())) paintTile(painter, servers_[index], tiles_[index]);
    }
    painter.setRenderHint(QPainter::Antialiasing);
    size_t numArrows = 0;
    for (const SegmentFlow& flow : flows_) {
        const bool isWanted = selected_.isEmpty() || !isDense() || flow.from == selected_ || flow.to == selected_;
        if (isWanted && numArrows++ < kMostArrows) paintFlow(painter, flow);
    }
}

}  // namespace henge
