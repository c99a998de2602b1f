#include "ui/widgets/Card.h"

namespace henge {

Card::Card(const QString& title, QWidget* content) {
    setObjectName("card");
    setLayout(body_);
    // Enough to keep square content clear of the round corners.
    body_->setContentsMargins(4, 4, 4, 4);
    if (!title.isEmpty()) {
        heading_ = makeRow();
        heading_->setContentsMargins(10, 4, 6, 0);
        heading_->addStrut(30);
        heading_->addWidget(makeLabel(title, "heading"));
        note_ = new ElidedLabel("muted");
        heading_->addWidget(note_, 1);
        body_->addLayout(heading_);
    }
    if (content) body_->addWidget(content, 1);
}

void Card::setNote(const QString& note) { note_->setText(note); }

void Card::addTool(QWidget* tool) { heading_->addWidget(tool); }

Figure::Figure(const QString& name) {
    setObjectName("card");
    setAccessibleName(name);
    auto* caption = new ElidedLabel("muted");
    caption->setText(name);
    QVBoxLayout* column = makeColumn(3);
    column->setContentsMargins(14, 12, 8, 12);
    for (QWidget* line : {caption, value_, remark_}) column->addWidget(line);
    setLayout(column);
    setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Fixed);
}

void Figure::setValue(const QString& value, const QString& remark) {
    value_->setText(value);
    remark_->setText(remark);
}

QHBoxLayout* makeEvenRow(std::initializer_list<QWidget*> widgets) {
    QHBoxLayout* row = makeRow(kGap);
    for (QWidget* widget : widgets) {
        widget->setSizePolicy(QSizePolicy::Ignored, widget->sizePolicy().verticalPolicy());
        row->addWidget(widget, 1);
    }
    return row;
}

}  // namespace henge
