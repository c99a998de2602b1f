#include "ui/rules/RuleRow.h"

#include <QComboBox>
#include <QEvent>
#include <QLineEdit>
#include <QRegularExpression>

#include "core/base/Result.h"
#include "core/diagnosis/forecast/TypedRules.h"
#include "ui/base/Wording.h"
#include "ui/rules/TimelineView.h"

namespace henge {

namespace {

QPushButton* makeIconButton(const QString& iconName, const QString& name) {
    QPushButton* button = makeButton({}, iconName, "quiet");
    button->setAccessibleName(name);
    button->setToolTip(name);
    button->setFixedWidth(26);
    return button;
}

QString textOf(const Json& value) {
    return value.isNull() ? "" : toQt(value.isString() ? value.asString() : value.dump());
}

/// Keeps the wheel for scrolling the page, so that it never changes a rule by accident.
class WheelGuard final : public QObject {
public:
    using QObject::QObject;

    bool eventFilter(QObject*, QEvent* event) override {
        if (event->type() != QEvent::Wheel) return false;
        event->ignore();
        return true;
    }
};

}  // namespace

QString typeCaption(const std::string& type) {
    QString caption = toQt(type).replace(QRegularExpression("([A-Z])"), " \\1").toLower();
    caption[0] = caption[0].toUpper();
    return caption.replace("before by", "before");
}

RuleRow::RuleRow(int index, const TierSizes& tiers)
    : range_(new QLineEdit),
      copies_(new CopiesButton(tiers,
                               [this](const CopiesButton::Copies& copies) {
                                   Json::Object members;
                                   for (const auto& [tier, count] : copies) members.emplace_back(tier.str(), count);
                                   edit("tieredReplicants", members);
                               })),
      down_(makeIconButton("chevron-down", "Move down")) {
    setObjectName(QString("rule%1").arg(index + 1));
    QPushButton* up = makeIconButton("chevron-up", "Move up");
    QPushButton* remove = makeIconButton("close", "Remove");
    up->setEnabled(index > 0);
    type_->installEventFilter(new WheelGuard(this));
    type_->setMaxVisibleItems(12);
    future_->setToolTip("Whether it also covers times after now");

    QHBoxLayout* row = makeRow(6);
    row->addWidget(makeSwatch(index));
    row->addWidget(makeLabel(QString::number(index + 1), "muted"));
    row->addWidget(type_);
    row->addWidget(range_);
    row->addWidget(future_);
    row->addWidget(copies_, 1);
    row->addWidget(meaning_, 1);
    QHBoxLayout* buttons = makeRow(0);
    for (QPushButton* button : {up, down_, remove}) buttons->addWidget(button);
    row->addLayout(buttons);
    QHBoxLayout* below = makeRow(6);
    below->addSpacing(32);
    below->addWidget(remarkIcon_, 0, Qt::AlignTop);
    below->addWidget(remark_, 1);
    QVBoxLayout* column = makeColumn(4);
    column->addLayout(row);
    column->addLayout(below);
    setLayout(column);
    setRemark({}, Tone::kPlain);

    connect(type_, &QComboBox::activated, this, [this](int item) {
        if (item < std::ssize(kRuleTypes) && rule_["type"] != kRuleTypes[item]) emit typeWanted(kRuleTypes[item]);
    });
    connect(range_, &QLineEdit::textEdited, this,
            [this](const QString& text) { edit(rangeMember_, text.trimmed().toStdString()); });
    connect(future_, &Switch::clicked, this, [this](bool isOn) { edit("includeFuture", isOn); });
    connect(up, &QPushButton::clicked, this, [this] { emit moveWanted(-1); });
    connect(down_, &QPushButton::clicked, this, [this] { emit moveWanted(1); });
    connect(remove, &QPushButton::clicked, this, &RuleRow::removalWanted);
}

void RuleRow::setRule(const Json& rule, bool isLast) {
    rule_ = rule;
    down_->setEnabled(!isLast);
    type_->clear();
    for (const std::string& type : kRuleTypes) type_->addItem(typeCaption(type));
    const auto known = std::ranges::find(kRuleTypes, textOf(rule["type"]).toStdString());
    if (known == kRuleTypes.end()) type_->addItem(textOf(rule["type"]));
    type_->setCurrentIndex(static_cast<int>(known - kRuleTypes.begin()));

    // A rule that is being typed may not parse, so its kind is read from a sound one of the same type.
    const Rule kind = known == kRuleTypes.end() ? Rule() : Rule::fromJson(retyped({}, *known, Name(), 0));
    const bool isInterval = kind.range == Rule::Range::kInterval;
    rangeMember_ = isInterval ? "interval" : "period";
    range_->setVisible(kind.range != Rule::Range::kForever);
    range_->setAccessibleName(isInterval ? "Interval" : "Period");
    range_->setPlaceholderText(isInterval ? "2024-01-01/2024-02-01" : "P1M");
    range_->setToolTip(isInterval ? "In UTC, without its end"
                                  : "Back from now: P7D is 7 days, P3M 3 months, PT12H 12 hours");
    range_->setFixedWidth(fontMetrics().horizontalAdvance(isInterval ? "2024-00-00/2024-00-00" : "P00Y00M") + 22);
    range_->setText(textOf(rule[rangeMember_]).remove("T00:00:00.000Z"));
    range_->setCursorPosition(0);
    future_->setVisible(kind.range == Rule::Range::kPeriod);
    future_->setChecked(attempt([&] { return rule.flagOr("includeFuture", true); }).value_or(true));

    const bool isLoad = kind.effect == Rule::Effect::kLoad;
    copies_->setVisible(isLoad);
    meaning_->setVisible(!isLoad);
    const Json timeless = Json(rule).set("type", "loadForever");
    copies_->setCopies(attempt([&] { return Rule::fromJson(timeless).copiesByTier; }).value_or(CopiesButton::Copies()));
    meaning_->setText(kind.effect == Rule::Effect::kDrop        ? "Marks segments unused"
                      : kind.effect == Rule::Effect::kBroadcast ? "A copy on every server"
                                                                : "Kept as it is; edit it as JSON");
}

void RuleRow::setRemark(const QString& text, Tone tone) {
    remark_->setText(text);
    remarkIcon_->setIcon(toneIcon(tone));
    remark_->setVisible(!text.isEmpty());
    remarkIcon_->setVisible(!text.isEmpty());
}

void RuleRow::edit(std::string_view member, Json value) {
    rule_.set(member, std::move(value));
    emit edited();
}

}  // namespace henge
