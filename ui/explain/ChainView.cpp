#include "ui/explain/ChainView.h"

#include <QLineF>
#include <QPainter>
#include <array>

#include "ui/base/Wording.h"

namespace henge {

namespace {

using State = ChainLink::State;

constexpr int kMarkSide = 26;

QString linkStateName(State state) {
    return std::array{"Holds", "Broken", "Held up by an earlier link", "Does not apply",
                      "Could not be checked"}[static_cast<size_t>(state)];
}

/// Each state has a shape of its own, so that colour is not the only sign.
void paintMark(QPainter& painter, const QPointF& center, State state) {
    constexpr double kRadius = kMarkSide / 2.0 - 1;
    painter.save();
    painter.translate(center);
    const bool isFilled = state == State::kHolds || state == State::kBroken;
    const ColorRole open = state == State::kUnknown ? ColorRole::kWarning : ColorRole::kFaintText;
    const QColor ink = colorOf(!isFilled ? open : state == State::kHolds ? ColorRole::kGood : ColorRole::kBad);
    painter.setPen(QPen(ink, 1.5, state == State::kBlocked ? Qt::DotLine : Qt::SolidLine));
    painter.setBrush(isFilled ? ink : colorOf(ColorRole::kSurface));
    painter.drawEllipse(QPointF(), kRadius, kRadius);
    painter.setPen(QPen(isFilled ? colorOf(ColorRole::kSurface) : ink, 2, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
    if (state == State::kHolds) {
        painter.drawPolyline(QPolygonF({{-5, 0.5}, {-1.5, 4}, {5, -3.5}}));
    } else if (state == State::kBroken) {
        painter.drawLine(-4, -4, 4, 4);
        painter.drawLine(-4, 4, 4, -4);
    } else if (state == State::kSkipped) {
        painter.drawLine(-4, 0, 4, 0);
    } else if (state == State::kUnknown) {
        painter.drawText(QRectF(-kRadius, -kRadius, 2 * kRadius, 2 * kRadius), Qt::AlignCenter, "?");
    }
    painter.restore();
}

}  // namespace

ChainView::ChainView(const std::vector<ChainLink>& chain) {
    setObjectName("chain");
    setLayout(line_);
    for (const ChainLink& each : chain) {
        const bool isBroken = each.state == State::kBroken;
        const bool isFaint = each.state == State::kBlocked || each.state == State::kSkipped;
        const QString name = toQt(stepName(each.step));
        const Link link{each.state, wrapLayout(makeColumn(3)), new QWidget,
                        makeLabel(name, isBroken  ? "alarm"
                                        : isFaint ? "muted"
                                                  : "strong"),
                        makeParagraph(breakable(toQt(each.summary), 18), isBroken ? "" : "muted")};
        link.mark->setFixedSize(kMarkSide, kMarkSide);
        link.box->setAccessibleName(name);
        link.box->setAccessibleDescription(linkStateName(each.state));
        link.box->setToolTip(plainToolTip(name + ": " + linkStateName(each.state).toLower()));
        auto* parts = static_cast<QBoxLayout*>(link.box->layout());
        parts->addWidget(link.mark);
        parts->addWidget(link.name);
        parts->addWidget(link.summary, 1);
        line_->addWidget(link.box, 1);
        links_.push_back(link);
    }
    // Or the wide form would never let it become narrow enough to turn.
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    turn(false);
}

void ChainView::turn(bool isUpright) {
    isUpright_ = isUpright;
    line_->setDirection(isUpright ? QBoxLayout::TopToBottom : QBoxLayout::LeftToRight);
    for (const Link& link : links_) {
        auto* parts = static_cast<QBoxLayout*>(link.box->layout());
        parts->setDirection(isUpright ? QBoxLayout::LeftToRight : QBoxLayout::TopToBottom);
        parts->setContentsMargins(isUpright ? QMargins(6, 4, 6, 4) : QMargins(4, 8, 4, 8));
        parts->setSpacing(isUpright ? 10 : 3);
        parts->setAlignment(link.mark, Qt::AlignCenter);
        link.box->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
        link.box->setMinimumWidth(isUpright ? 0 : leastWidthOf(link));
        link.name->setMinimumWidth(isUpright ? fontMetrics().height() * 5 : 0);
        for (QLabel* label : {link.name, link.summary})
            label->setAlignment(isUpright ? Qt::AlignLeft | Qt::AlignVCenter : Qt::AlignHCenter | Qt::AlignTop);
    }
}

void ChainView::resizeEvent(QResizeEvent*) {
    int needed = 0;
    for (const Link& link : links_) needed += leastWidthOf(link) + line_->spacing();
    const bool isNarrow = width() < needed;
    if (isNarrow != isUpright_) turn(isNarrow);
}

int ChainView::leastWidthOf(const Link& link) const {
    // The least width of a wrapping label is that of its longest word.
    return std::max(fontMetrics().height() * 9 / 2, link.summary->minimumSizeHint().width() + 10);
}

QPointF ChainView::centerOf(const Link& link) const {
    return link.mark->mapTo(this, QPointF(kMarkSide, kMarkSide) / 2);
}

void ChainView::paintEvent(QPaintEvent*) {
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    for (const Link& link : links_) {
        if (link.state != State::kBroken) continue;
        painter.setPen(colorOf(ColorRole::kBad));
        painter.setBrush(colorOf(ColorRole::kBadSoft));
        painter.drawRoundedRect(QRectF(link.box->geometry()).adjusted(0.5, 0.5, -0.5, -0.5), 8, 8);
    }
    bool isWhole = true;
    for (size_t index = 1; index < links_.size(); ++index) {
        const State before = links_[index - 1].state;
        if (before != State::kSkipped) isWhole = before == State::kHolds;
        painter.setPen(isWhole ? QPen(colorOf(ColorRole::kGood), 2)
                               : QPen(colorOf(ColorRole::kStrongBorder), 2, Qt::DotLine));
        painter.drawLine(centerOf(links_[index - 1]), centerOf(links_[index]));
    }
    for (const Link& link : links_) paintMark(painter, centerOf(link), link.state);
}

}  // namespace henge
