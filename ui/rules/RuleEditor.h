#pragma once

#include "core/diagnosis/forecast/RuleReview.h"
#include "ui/rules/RuleRow.h"
#include "ui/widgets/Card.h"

namespace henge {

class CodeEditor;

/// One list of rules, as forms or as JSON. Its state is the text, so that a half-typed list can be put aside.
class RuleEditor final : public QWidget {
    Q_OBJECT

public:
    RuleEditor();

    QString text() const { return text_; }
    void setText(const QString& text);

    void setTiers(TierSizes tiers) { tiers_ = std::move(tiers); }
    /// The rules that apply after these; null if these are the defaults.
    void setDefaults(const std::vector<Rule>* defaults);
    void setWarnings(const std::vector<RuleWarning>& warnings);

signals:
    void edited();
    void defaultsWanted();

private:
    void showForm(bool isWanted);
    void fillForm(const Json::Array& rules);
    void fillDefaults();
    RuleRow* addRow();
    Json::Array rulesInForm() const;
    Json ofType(const Json& rule, const std::string& type) const;
    void takeForm();
    void rearrange(const std::function<void(Json::Array&)>& change);
    void addRule(const std::string& type);

    QString text_;
    TierSizes tiers_;
    std::optional<std::vector<Rule>> defaults_;
    Card* card_ = new Card("Rules");
    QPushButton* formButton_ = makeButton("Form", {}, "quiet");
    QPushButton* jsonButton_ = makeButton("JSON", {}, "quiet");
    QPushButton* add_;
    QVBoxLayout* rowColumn_ = makeColumn(6);
    std::vector<RuleRow*> rows_;
    QLabel* none_ = makeParagraph({}, "muted");
    QVBoxLayout* defaultsColumn_ = makeColumn(2);
    QWidget* form_;
    CodeEditor* json_;
    QLabel* jsonWarnings_ = makeParagraph({}, "muted");
};

}  // namespace henge
