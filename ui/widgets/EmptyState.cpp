#include "ui/widgets/EmptyState.h"

#include "ui/base/Wording.h"

#include "ui/widgets/Controls.h"

namespace henge {

EmptyState::EmptyState() : column_(makeColumn(8)) {
    column_->setContentsMargins(16, 8, 16, 8);
    setLayout(column_);
}

void EmptyState::setNotice(const Notice& notice) {
    if (std::exchange(notice_, notice) == notice) return;
    clearLayout(*column_);
    column_->addStretch(4);
    const ColorRole ink = notice.tone == Tone::kMuted ? ColorRole::kFaintText : roleOf(notice.tone);
    column_->addWidget(new IconView(40, themedIcon(notice.iconName, ink)), 0, Qt::AlignHCenter);
    for (QLabel* label : {makeParagraph(notice.title, "heading"), makeParagraph(breakable(notice.text), "muted")}) {
        label->setTextInteractionFlags(Qt::TextSelectableByMouse);
        label->setAlignment(Qt::AlignHCenter);
        label->setMaximumWidth(fontMetrics().height() * 30);
        QHBoxLayout* row = makeRow();
        row->addStretch();
        row->addWidget(label, 100);
        row->addStretch();
        column_->addLayout(row);
    }
    QHBoxLayout* buttons = makeRow();
    buttons->addStretch();
    for (QAction* action : notice.actions)
        buttons->addWidget(makeButton(action, action == notice.actions.front() ? "primary" : ""));
    buttons->addStretch();
    column_->addSpacing(8);
    column_->addLayout(buttons);
    column_->addStretch(5);
}

}  // namespace henge
