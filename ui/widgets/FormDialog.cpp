#include "ui/widgets/FormDialog.h"

#include <QLineEdit>

namespace henge {

FormDialog::FormDialog(const QString& title, const QString& text, const QString& acceptText, QWidget* parent)
    : QDialog(parent), accept_(makeButton(acceptText, {}, "primary")) {
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle(title);
    QHBoxLayout* buttons = makeRow();
    buttons->addStretch();
    buttons->addWidget(cancel_);
    buttons->addWidget(accept_);

    QVBoxLayout* column = makeColumn();
    setLayout(column);
    column->setContentsMargins(22, 20, 22, 18);
    column->setSizeConstraint(QLayout::SetFixedSize);
    const int width = fontMetrics().height() * 26;
    QLabel* explanation = makeParagraph(text, "muted");
    explanation->setFixedWidth(width);
    fault_->setFixedWidth(width);
    column->addWidget(makeLabel(title, "heading"));
    column->addWidget(explanation);
    column->addLayout(fields_);
    column->addWidget(fault_);
    column->addLayout(buttons);

    accept_->setDefault(true);
    connect(cancel_, &QPushButton::clicked, this, &QDialog::reject);
    connect(accept_, &QPushButton::clicked, this, &QDialog::accept);
}

void FormDialog::markDestructive() {
    accept_->setProperty("kind", "danger");
    cancel_->setDefault(true);
    cancel_->setFocus();
}

QLineEdit* FormDialog::addField(const QString& name, const QString& value, const QString& example) {
    auto* field = new QLineEdit(value);
    field->setAccessibleName(name);
    field->setPlaceholderText(example);
    const bool isFirst = fields_->isEmpty();
    fields_->addWidget(makeLabel(name, "strong"));
    fields_->addWidget(field);
    fields_->addSpacing(6);
    if (isFirst) {
        field->setFocus();
        field->selectAll();
    }
    connect(field, &QLineEdit::textEdited, fault_, &QWidget::hide);
    return field;
}

void FormDialog::showFault(const QString& problem) { fault_->showMessage(Tone::kBad, problem); }

}  // namespace henge
