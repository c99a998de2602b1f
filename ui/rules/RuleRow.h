#pragma once

#include "ui/rules/CopiesButton.h"
#include "ui/widgets/Controls.h"

class QLineEdit;

namespace henge {

/// "Load by period", for "loadByPeriod".
QString typeCaption(const std::string& type);

/// The form of one rule. It changes only the members that it shows.
class RuleRow final : public QWidget {
    Q_OBJECT

public:
    /// `tiers` must outlive it.
    RuleRow(int index, const TierSizes& tiers);

    void setRule(const Json& rule, bool isLast);
    const Json& rule() const { return rule_; }
    /// Below the form; an empty text hides it.
    void setRemark(const QString& text, Tone tone);

signals:
    void edited();
    void typeWanted(const std::string& type);
    /// By one place, up for -1.
    void moveWanted(int step);
    void removalWanted();

private:
    void edit(std::string_view member, Json value);

    Json rule_;
    std::string rangeMember_;
    QComboBox* type_ = makePicker("Type", 13);
    QLineEdit* range_;
    Switch* future_ = new Switch("Future");
    CopiesButton* copies_;
    ElidedLabel* meaning_ = new ElidedLabel("muted");
    QPushButton* down_;
    IconView* remarkIcon_ = new IconView(16);
    QLabel* remark_ = makeParagraph();
};

}  // namespace henge
