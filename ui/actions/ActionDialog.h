#pragma once

#include <QDialog>
#include <QTimer>
#include "core/operations/actions/ActionPath.h"
#include "ui/base/Job.h"
#include "ui/widgets/Banner.h"
class QLineEdit;
class QProgressBar;
class QScrollArea;

namespace henge {

class ActionForm;

/// Takes any action from its plan to its outcome, and on to its undo. It deletes itself when it closes.
class ActionDialog final : public QDialog {
    Q_OBJECT

public:
    /// `request` is an Action, or the number of one to undo. `allowChanges` is the window's switch.
    ActionDialog(std::shared_ptr<ActionPath> path, const std::variant<Action, int64_t>& request, QAction* allowChanges,
                 QWidget* parent);
    ~ActionDialog() override;

    /// While the action is under way, this asks it to stop, and stays for the outcome.
    void reject() override;

signals:
    void drainBegun(const std::vector<henge::Name>& servers);

private:
    struct Steps;

    void layOut();
    void begin(const std::variant<Action, int64_t>& request);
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
    /// Null for an undo.
    ActionForm* form_ = nullptr;
    int64_t undoes_ = 0;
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
    QPushButton* retry_ = makeButton("Try again", "retry");
    QPushButton* watch_ = makeButton("Show progress");
    QPushButton* undo_ = makeButton("Undo…");
    QPushButton* close_ = makeButton("Cancel");
    QPushButton* go_ = makeButton(QString(), {}, "primary");
};

}  // namespace henge
