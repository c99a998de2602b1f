#pragma once

#include <QTimer>

#include "ui/base/Page.h"
#include "ui/rules/ForecastView.h"
#include "ui/rules/Outlook.h"
#include "ui/rules/RuleEditor.h"
#include "ui/rules/TimelineView.h"
#include "ui/rules/WhatIfBar.h"

class QScrollArea;

namespace henge {

class RulesPage final : public Page {
public:
    explicit RulesPage(const PageContext& context);

private:
    /// One list as the user has it. It outlasts a visit to another datasource or another source.
    struct Draft {
        /// The cluster's list when the edits began, and its latest.
        std::vector<Rule> basedOn;
        std::vector<Rule> latest;
        QString text;
        /// The list changed in the cluster while there were no edits.
        bool wasReplaced = false;

        bool isEdited() const;
        bool hasConflict() const;
        void restart();
    };

    void refresh(const std::shared_ptr<const ClusterSnapshot>& snapshot) override;
    void forgetSource() override;
    bool eventFilter(QObject* watched, QEvent* event) override;

    QWidget* makeTimelineCard();
    void connectControls();
    void choose(Name dataSource);
    /// Null until the chosen list has been read.
    Draft* draft();
    void look();
    void takeOutlook(Result<Outlook> outlook);
    void takeRules(const std::vector<Rule>& latest);
    void showVerdict(const Forecast& forecast, bool hasChange);
    void refreshPicker(const ClusterSnapshot& snapshot);
    void refreshDraftState();
    void revert();
    void save();

    QComboBox* picker_ = makePicker("Datasource", 18);
    QPushButton* revert_ = makeButton("Revert", "retry");
    QPushButton* save_ = makeButton("Save…", {}, "primary");
    Banner* conflict_ = new Banner("rulesConflict");
    QPushButton* takeTheirs_ = makeButton("Take theirs", {}, "chip");
    QPushButton* keepMine_ = makeButton("Keep mine", {}, "chip");
    Banner* verdict_ = new Banner("verdict");
    QPushButton* details_ = makeButton("Details", "chevron-down", "chip");
    RuleEditor* editor_ = new RuleEditor;
    TimelineView* timeline_ = new TimelineView;
    WhatIfBar* whatIfs_;
    ForecastView* forecast_;
    QScrollArea* scrolling_;

    /// Empty for the defaults; nothing until the first choice.
    std::optional<Name> chosen_;
    std::optional<Millis> lookBack_;
    std::optional<RuleBook> book_;
    /// Why the last look did not get the rules.
    std::optional<Error> problem_;
    /// By the source's title and the datasource.
    std::map<std::pair<QString, Name>, Draft> drafts_;
    bool wantsDetails_ = false;

    Job job_;
    QTimer pauseInTyping_;
    /// What the last look saw: the segments' revision, the number of servers and the number of changes made from here.
    std::tuple<uint64_t, size_t, uint64_t> seen_;
    Stopwatch sinceLook_;
    double lookMillis_ = 0;
};

}  // namespace henge
