#pragma once

#include <QDialog>
#include <QTimer>
#include "core/operations/actions/ActionPath.h"
#include "ui/actions/ActionRequest.h"
#include "ui/base/Job.h"
#include "ui/widgets/Banner.h"
class QLineEdit;
class QProgressBar;
class QScrollArea;

namespace henge {

class ActionForm;
class JoinForm;

/// Takes any action from its plan to its outcome, and on to its undo. It deletes itself when it closes.
class ActionDialog final : public QDialog {
    Q_OBJECT

public:
    /// `allowChanges` is the window's switch.
    ActionDialog(std::shared_ptr<ActionPath> path, const ActionRequest& request, QAction* allowChanges,
                 QWidget* parent);
    ~ActionDialog() override;

    /// What follows a leave, such as "quit". The dialog is accepted once this machine has left.
    void setPurpose(const QString& purpose) { purpose_ = purpose; }

    /// While the action is under way, this asks it to stop, and stays for the outcome.
    void reject() override;

signals:
    void drainBegun(const std::vector<henge::Name>& servers);
    void rulesWanted();

private:
    struct Steps;

    void layOut();
    void begin(const ActionRequest& request);
    /// With what the form holds.
    Result<ActionRequest> filledRequest() const;
    QString titleWithoutPlan() const;
    void forgetPlan();
    void makePlan();
    void showPlan(Result<Plan> plan);
    void addLine(Tone tone, const QString& text);
    void carryOut();
    void showOutcome(const Result<ActionOutcome>& outcome);
    /// Shows and enables what the state allows, and fits the height.
    void refresh();
    std::vector<Name> drainedServers() const;

    std::shared_ptr<ActionPath> path_;
    ActionRequest request_;
    /// At most one is set.
    ActionForm* form_ = nullptr;
    JoinForm* joinForm_ = nullptr;
    QString purpose_;
    std::optional<Plan> plan_;
    bool hasPlanningFailed_ = false;
    std::optional<ActionOutcome> outcome_;
    Job planJob_;
    Job runJob_;
    /// Apart from the job's own, which would throw the outcome away.
    std::stop_source stopRun_;
    QTimer typingPause_;
    QTimer progressClock_;

    QLabel* heading_ = makeParagraph({}, "heading");
    QVBoxLayout* formPlace_ = makeColumn();
    QVBoxLayout* lines_ = makeColumn(8);
    QScrollArea* scroller_;
    Banner* readOnly_ = new Banner("actionReadOnly");
    Banner* message_ = new Banner("actionMessage");
    QLineEdit* comment_;
    Banner* danger_ = new Banner("actionDanger");
    QLineEdit* count_;
    QProgressBar* progress_;
    QPushButton* lastingWay_ = makeButton(QString());
    QPushButton* rules_ = makeButton("Show the rules", "rules");
    QPushButton* retry_ = makeButton("Try again", "retry");
    QPushButton* watch_ = makeButton("Show progress");
    QPushButton* undo_ = makeButton("Undo…");
    QPushButton* close_ = makeButton("Cancel");
    QPushButton* go_ = makeButton(QString(), {}, "primary");
};

}  // namespace henge
