#include "ui/explain/Strip.h"

#include <QHelpEvent>
#include <QPainter>

#include "ui/base/Wording.h"

namespace henge {

Strip::Strip(const Interval& whole, std::vector<Band> bands, int height) : whole_(whole), bands_(std::move(bands)) {
    setFixedHeight(height);
}

QRectF Strip::areaOf(const Interval& stretch) const {
    // One bad hour in ten years must still show.
    constexpr double kLeastWidth = 3;
    const Interval shown = stretch.clippedTo(whole_);
    const double scale = width() / static_cast<double>(std::max<Millis>(whole_.end - whole_.start, 1));
    const double length = static_cast<double>(shown.end - shown.start) * scale;
    const double left = std::min(static_cast<double>(shown.start - whole_.start) * scale, width() - kLeastWidth);
    return {left, 0, length >= 3 * kLeastWidth ? length - 2 : std::max(length + 1, kLeastWidth), 1.0 * height()};
}

bool Strip::event(QEvent* event) {
    if (event->type() == QEvent::ToolTip) {
        const QPointF position = static_cast<QHelpEvent*>(event)->pos();
        QString text;
        for (const Band& band : bands_) {
            if (std::ranges::any_of(band.stretches,
                                    [&](const Interval& each) { return areaOf(each).contains(position); }))
                text = band.toolTip;
        }
        setToolTip(plainToolTip(text));
    }
    return QWidget::event(event);
}

void Strip::paintEvent(QPaintEvent*) {
    QPainter painter(this);
    for (const Band& band : bands_) {
        const bool isHollow = band.tone == Tone::kPlain;
        const QColor ink = colorOf(isHollow || band.tone == Tone::kMuted ? ColorRole::kFaintText : roleOf(band.tone));
        painter.setPen(Qt::NoPen);
        painter.setBrush(QBrush(ink, isHollow ? Qt::BDiagPattern : Qt::SolidPattern));
        double paintedUntil = -1;
        for (const Interval& stretch : band.stretches) {
            const QRectF area = areaOf(stretch);
            if (area.right() < paintedUntil + 0.5) continue;
            paintedUntil = area.right();
            const double radius = area.width() > 6 ? 3 : 0;
            painter.setRenderHint(QPainter::Antialiasing, radius > 0);
            painter.drawRoundedRect(area, radius, radius);
        }
    }
}

}  // namespace henge
