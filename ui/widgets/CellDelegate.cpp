#include "ui/widgets/CellDelegate.h"

#include <QAbstractItemView>
#include <QPainter>

#include "ui/base/Wording.h"
#include "ui/models/TableModel.h"

namespace henge {

namespace {

constexpr int kDotSpace = 14;
constexpr int kMinBarWidth = 56;
constexpr qsizetype kMaxShownLength = 400;

bool hasDot(const Cell& cell) { return !cell.bar && cell.tone > Tone::kMuted; }

int barLabelWidth(const QFontMetrics& metrics) { return metrics.horizontalAdvance("<0.1%") + 8; }

QString shownText(const Cell& cell) { return cell.text.left(kMaxShownLength).replace('\n', ' '); }

void paintBar(QPainter& painter, const QRect& area, const Cell& cell) {
    QRectF bar(area.left(), area.center().y() - 2, area.width(), 6);
    QColor track = colorOf(ColorRole::kFaintText);
    track.setAlpha(70);
    painter.setBrush(track);
    painter.drawRoundedRect(bar, 3, 3);
    if (*cell.bar <= 0) return;
    bar.setWidth(std::max(4.0, bar.width() * std::min(*cell.bar, 1.0)));
    painter.setBrush(cell.tone > Tone::kBusy ? colorOf(roleOf(cell.tone)) : seriesColor(0));
    painter.drawRoundedRect(bar, 3, 3);
}

}  // namespace

int CellDelegate::widthOf(const Cell& cell, const QFontMetrics& metrics) {
    if (cell.bar) return kMinBarWidth + barLabelWidth(metrics) + 2 * kPadding;
    return metrics.horizontalAdvance(shownText(cell)) + (hasDot(cell) ? kDotSpace : 0) + 2 * kPadding + 2;
}

std::optional<Name> CellDelegate::serverAt(const Cell& cell, int offset, const QFontMetrics& metrics) {
    int left = kPadding;
    for (const Name server : cell.servers) {
        const int right = left + metrics.horizontalAdvance(toQt(server.str()));
        if (offset >= left && offset <= right) return server;
        left = right + metrics.horizontalAdvance(kServerSeparator);
    }
    return std::nullopt;
}

void CellDelegate::paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const {
    const auto* model = static_cast<const TableModel*>(index.model());
    const auto* view = static_cast<const QAbstractItemView*>(option.widget);
    const Cell cell = model->cellAt(index);
    const TableColumn::Kind kind = model->columns()[index.column()].kind;

    const ColorRole stripe = index.row() % 2 == 1 ? ColorRole::kStripe : ColorRole::kSurface;
    painter->fillRect(option.rect,
                      colorOf(option.state.testFlag(QStyle::State_Selected) ? ColorRole::kSelection : stripe));
    if (index.column() == 0 && view->hasFocus() && view->currentIndex().row() == index.row()) {
        painter->fillRect(QRect(option.rect.topLeft(), QSize(2, option.rect.height())), colorOf(ColorRole::kAccent));
    }

    painter->save();
    painter->setRenderHint(QPainter::Antialiasing);
    painter->setPen(Qt::NoPen);
    QRect area = option.rect.adjusted(kPadding, 0, -kPadding, 0);
    if (kind == TableColumn::Kind::kNumber) area.adjust(0, 0, -kNumberMargin, 0);
    if (cell.bar) {
        paintBar(*painter, area.adjusted(0, 0, -barLabelWidth(option.fontMetrics), 0), cell);
    } else if (hasDot(cell)) {
        painter->setBrush(colorOf(roleOf(cell.tone)));
        painter->drawEllipse(QRectF(area.left(), area.center().y() - 2.5, 7, 7));
        area.setLeft(area.left() + kDotSpace);
    }

    const bool isCalm = cell.tone == Tone::kGood || cell.tone == Tone::kBusy;
    const ColorRole ink = isCalm ? ColorRole::kText : roleOf(cell.tone);
    painter->setPen(colorOf(cell.servers.empty() ? ink : ColorRole::kAccent));
    painter->setFont(option.font);
    const bool isRight = cell.bar || kind == TableColumn::Kind::kNumber;
    const auto cut = kind == TableColumn::Kind::kWideId && cell.servers.empty() ? Qt::ElideMiddle : Qt::ElideRight;
    painter->drawText(area, Qt::AlignVCenter | (isRight ? Qt::AlignRight : Qt::AlignLeft),
                      option.fontMetrics.elidedText(shownText(cell), cut, area.width()));
    painter->restore();
}

}  // namespace henge
