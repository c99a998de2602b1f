#include "ui/rules/RuleEditor.h"

#include <QMenu>

#include "core/base/JsonParser.h"
#include "core/diagnosis/forecast/TypedRules.h"
#include "ui/base/Wording.h"
#include "ui/query/CodeEditor.h"
#include "ui/rules/TimelineView.h"

namespace henge {

namespace {

/// Nothing if forms cannot show it.
std::optional<Json::Array> objectsIn(const QString& text) {
    const Result<Json> list = attempt([&] { return parseTypedJson(text.toStdString()); });
    if (list && list->has("type")) return Json::Array{*list};
    if (!list || !list->isArray() || !std::ranges::all_of(list->asArray(), &Json::isObject)) return std::nullopt;
    return list->asArray();
}

QString describe(const Rule& rule) {
    QString text = toQt(rule.name());
    for (const auto& [tier, count] : rule.copiesByTier)
        text += ", " + QString::number(count) + " × " + toQt(tier.str());
    return text;
}

}  // namespace

RuleEditor::RuleEditor() : json_(new CodeEditor("rulesJson")) {
    auto* menu = new QMenu(this);
    for (const std::string& type : kRuleTypes)
        menu->addAction(typeCaption(type), this, [this, type] { addRule(type); });
    add_ = makeMenuButton("Add a rule", "plus", menu);
    for (QPushButton* button : {formButton_, jsonButton_}) {
        button->setCheckable(true);
        card_->addTool(button);
        connect(button, &QPushButton::clicked, this, [this, button] { showForm(button == formButton_); });
    }
    card_->addTool(add_);
    card_->setNote("The first that matches a segment wins");

    QVBoxLayout* column = makeColumn(6);
    column->setContentsMargins(10, 6, 6, 8);
    column->addWidget(none_);
    column->addLayout(rowColumn_);
    column->addLayout(defaultsColumn_);
    form_ = wrapLayout(column);
    json_->setFixedHeight(fontMetrics().height() * 9);
    jsonWarnings_->setContentsMargins(10, 4, 6, 6);
    for (QWidget* part : std::initializer_list<QWidget*>{form_, json_, jsonWarnings_}) card_->body().addWidget(part);
    setLayout(makeColumn());
    layout()->addWidget(card_);

    connect(json_, &QPlainTextEdit::textChanged, this, [this] {
        // Behind the forms its text is out of date, and a change of theme signals too.
        if (!jsonButton_->isChecked() || json_->toPlainText() == text_) return;
        text_ = json_->toPlainText();
        formButton_->setEnabled(objectsIn(text_).has_value());
        emit edited();
    });
    formButton_->setChecked(true);
    setText("[]");
}

void RuleEditor::setText(const QString& text) {
    text_ = text;
    json_->setPlainText(text);
    showForm(formButton_->isChecked());
}

void RuleEditor::showForm(bool isWanted) {
    const std::optional<Json::Array> rules = objectsIn(text_);
    const bool isForm = isWanted && rules;
    if (isForm) fillForm(*rules);
    if (!isForm && json_->toPlainText() != text_) json_->replaceText(text_);
    formButton_->setEnabled(rules.has_value());
    formButton_->setChecked(isForm);
    jsonButton_->setChecked(!isForm);
    add_->setEnabled(isForm);
    form_->setVisible(isForm);
    json_->setVisible(!isForm);
    jsonWarnings_->setVisible(!isForm && !jsonWarnings_->text().isEmpty());
}

void RuleEditor::fillForm(const Json::Array& rules) {
    while (rows_.size() > rules.size()) {
        rows_.back()->setObjectName({});
        rows_.back()->hide();
        rows_.back()->deleteLater();
        rows_.pop_back();
    }
    while (rows_.size() < rules.size()) rows_.push_back(addRow());
    for (size_t index = 0; index < rules.size(); ++index)
        rows_[index]->setRule(rules[index], index + 1 == rules.size());
    fillDefaults();
}

RuleRow* RuleEditor::addRow() {
    const auto index = static_cast<int>(rows_.size());
    auto* row = new RuleRow(index, tiers_);
    rowColumn_->addWidget(row);
    connect(row, &RuleRow::edited, this, &RuleEditor::takeForm);
    connect(row, &RuleRow::typeWanted, this, [this, index](const std::string& type) {
        rearrange([&](Json::Array& rules) { rules[index] = ofType(rules[index], type); });
    });
    connect(row, &RuleRow::moveWanted, this, [this, index](int step) {
        rearrange([&](Json::Array& rules) { std::swap(rules[index], rules[index + step]); });
    });
    connect(row, &RuleRow::removalWanted, this,
            [this, index] { rearrange([&](Json::Array& rules) { rules.erase(rules.begin() + index); }); });
    return row;
}

void RuleEditor::setDefaults(const std::vector<Rule>* defaults) {
    if (defaults ? defaults_ && jsonOf(*defaults_) == jsonOf(*defaults) : !defaults_) return;
    defaults_ = defaults ? std::optional(*defaults) : std::nullopt;
    fillDefaults();
}

void RuleEditor::fillDefaults() {
    none_->setText(defaults_ ? "This datasource has no rules of its own." : "There are no default rules.");
    none_->setVisible(rows_.empty());
    clearLayout(*defaultsColumn_);
    if (!defaults_) return;
    for (size_t index = 0; index < defaults_->size(); ++index) {
        auto* text = new ElidedLabel("muted");
        text->setText(QString("Default rule %1: ").arg(index + 1) + describe((*defaults_)[index]));
        QHBoxLayout* row = makeRow(6);
        row->addWidget(makeSwatch(rows_.size() + index));
        row->addWidget(text, 1);
        defaultsColumn_->addLayout(row);
        if (index > 0) continue;
        QPushButton* edit = makeButton("Edit the defaults", {}, "link");
        connect(edit, &QPushButton::clicked, this, &RuleEditor::defaultsWanted);
        row->addWidget(edit);
    }
}

void RuleEditor::setWarnings(const std::vector<RuleWarning>& warnings) {
    std::map<size_t, QStringList> byRule;
    QStringList all;
    for (const RuleWarning& warning : warnings) {
        if (warning.ruleNumber == 0) continue;
        byRule[warning.ruleNumber] << toQt(warning.text);
        all << toQt(warning.text);
    }
    for (size_t index = 0; index < rows_.size(); ++index)
        rows_[index]->setRemark(byRule[index + 1].join('\n'), Tone::kWarning);
    jsonWarnings_->setText(all.join('\n'));
    jsonWarnings_->setVisible(jsonButton_->isChecked() && !all.isEmpty());
}

Json::Array RuleEditor::rulesInForm() const {
    Json::Array rules;
    for (const RuleRow* row : rows_) rules.push_back(row->rule());
    return rules;
}

Json RuleEditor::ofType(const Json& rule, const std::string& type) const {
    const auto largest = std::ranges::max_element(tiers_, {}, &TierSizes::value_type::second);
    return retyped(rule, type, largest == tiers_.end() ? Name("_default_tier") : largest->first, now());
}

void RuleEditor::takeForm() {
    text_ = toQt(formatRules(rulesInForm()));
    emit edited();
}

void RuleEditor::rearrange(const std::function<void(Json::Array&)>& change) {
    Json::Array rules = rulesInForm();
    change(rules);
    fillForm(rules);
    setWarnings({});
    takeForm();
}

void RuleEditor::addRule(const std::string& type) {
    rearrange([&](Json::Array& rules) {
        // After a forever rule it could never win.
        const auto closing = std::ranges::find_if(
            rules, [](const Json& rule) { return rule["type"].isString() && rule.text("type").ends_with("Forever"); });
        rules.insert(closing, ofType({}, type));
    });
}

}  // namespace henge
