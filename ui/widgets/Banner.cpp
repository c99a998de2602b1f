#include "ui/widgets/Banner.h"

#include <QPainter>

#include "core/base/Text.h"
#include "ui/base/Wording.h"

namespace henge {

Banner::Banner(const QString& name) {
    setObjectName(name);
    row_->setContentsMargins(12, 7, 8, 7);
    row_->addStrut(24);
    row_->addWidget(icon_);
    row_->addWidget(text_, 1);
    setLayout(row_);
    icon_->setIcon(toneIcon(tone_));
    text_->setTextInteractionFlags(Qt::TextSelectableByMouse);
    hide();
}

void Banner::showMessage(Tone tone, const QString& text) {
    if (std::exchange(tone_, tone) != tone) {
        icon_->setIcon(toneIcon(tone));
        update();
    }
    // A server can send a whole page as its error.
    text_->setText(toQt(shortened(text.toStdString(), 900)));
    show();
}

void Banner::addTool(QWidget* tool) { row_->addWidget(tool); }

void Banner::paintEvent(QPaintEvent*) {
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    QColor edge = colorOf(tone_ >= Tone::kWarning ? roleOf(tone_) : ColorRole::kAccent);
    edge.setAlpha(60);
    const ColorRole calmer = tone_ == Tone::kWarning ? ColorRole::kWarningSoft : ColorRole::kAccentSoft;
    painter.setPen(edge);
    painter.setBrush(colorOf(tone_ == Tone::kBad ? ColorRole::kBadSoft : calmer));
    painter.drawRoundedRect(QRectF(rect()).adjusted(0.5, 0.5, -0.5, -0.5), 8, 8);
}

}  // namespace henge
