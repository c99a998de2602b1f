#include "ui/rules/CopiesButton.h"

#include <QLineEdit>
#include <QMenu>
#include <QWidgetAction>
#include <set>

#include "core/base/Units.h"
#include "ui/base/Wording.h"
#include "ui/widgets/Controls.h"

namespace henge {

CopiesButton::CopiesButton(const TierSizes& tiers, std::function<void(const Copies&)> onChange)
    : tiers_(tiers), onChange_(std::move(onChange)), menu_(new QMenu(this)), button_(makeMenuButton({}, {}, menu_)) {
    button_->setAccessibleName("Copies");
    button_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    button_->setMinimumWidth(fontMetrics().height() * 6);
    setLayout(makeRow());
    layout()->addWidget(button_);
    connect(menu_, &QMenu::aboutToShow, this, &CopiesButton::fillMenu);
}

void CopiesButton::setCopies(Copies copies) {
    copies_ = std::move(copies);
    QStringList parts;
    for (const auto& [tier, count] : copies_) {
        if (count > 0) parts << QString::number(count) + " × " + toQt(tier.str());
    }
    const QString text = parts.isEmpty() ? "No copies" : parts.join(", ");
    button_->setText(plainCaption(text));
    button_->setToolTip(plainToolTip("Copies in each tier: " + text));
}

void CopiesButton::fillMenu() {
    std::set<Name> names;
    for (const auto& [tier, count] : tiers_) names.insert(tier);
    for (const auto& [tier, count] : copies_) names.insert(tier);
    QVBoxLayout* column = makeColumn(6);
    column->setContentsMargins(10, 6, 6, 6);
    for (const Name tier : names) column->addLayout(makeCounter(tier));

    auto* other = new QLineEdit;
    other->setAccessibleName("Another tier");
    other->setPlaceholderText("Another tier, then Enter");
    column->addWidget(other);
    connect(other, &QLineEdit::returnPressed, this, [this, other] {
        if (!other->text().trimmed().isEmpty()) change(Name(other->text().trimmed().toStdString()), 1);
        menu_->close();
    });
    auto* action = new QWidgetAction(menu_);
    action->setDefaultWidget(wrapLayout(column));
    menu_->clear();
    menu_->addAction(action);
}

QLayout* CopiesButton::makeCounter(Name tier) {
    const QString name = toQt(tier.str());
    QLabel* number = makeLabel(QString::number(copies_.contains(tier) ? copies_.at(tier) : 0), "strong");
    number->setAlignment(Qt::AlignCenter);
    number->setMinimumWidth(fontMetrics().height() * 3 / 2);
    QHBoxLayout* row = makeRow(6);
    row->addWidget(makeLabel(name));
    row->addWidget(makeLabel(tiers_.contains(tier) ? toQt(countOf(tiers_.at(tier), "server")) : "no servers", "muted"),
                   1);
    row->addSpacing(kGap);
    for (const int32_t step : {-1, 1}) {
        QPushButton* button = makeButton(step < 0 ? "−" : "+", {}, "chip");
        button->setAccessibleName((step < 0 ? "Fewer on " : "More on ") + name);
        connect(button, &QPushButton::clicked, this, [this, tier, step, number] {
            change(tier, step);
            number->setNum(copies_.contains(tier) ? copies_.at(tier) : 0);
        });
        row->addWidget(button);
        if (step < 0) row->addWidget(number);
    }
    return row;
}

void CopiesButton::change(Name tier, int32_t step) {
    Copies copies = copies_;
    copies[tier] = std::min(copies[tier], INT32_MAX - 1) + step;
    if (copies[tier] <= 0) copies.erase(tier);
    setCopies(copies);
    onChange_(copies);
}

}  // namespace henge
