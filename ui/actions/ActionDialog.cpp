#include "ui/actions/ActionDialog.h"

#include <QAction>
#include <QLineEdit>
#include <QProgressBar>
#include <QScrollArea>
#include <QStyle>
#include <atomic>
#include "core/base/Text.h"
#include "core/base/Units.h"
#include "ui/actions/ActionForm.h"
#include "ui/base/Wording.h"
#include "ui/membership/JoinForm.h"

namespace henge {

namespace {

constexpr int kMargin = 22;
constexpr size_t kMaxIdsShown = 3;

/// The title, without whom it concerns.
QString captionOf(const Plan& plan) {
    const std::string count = countOf(std::ssize(segmentsOf(plan.change)), "segment");
    if (const auto* copies = std::get_if<CopyChange>(&plan.change))
        return toQt((copies->action == SegmentAction::kLoad ? "Load " : "Drop ") + count);
    if (const auto* mark = std::get_if<MarkSegments>(&plan.change)) return mark->isUsed ? "Mark used" : "Mark unused";
    if (const auto* drain = std::get_if<DrainServers>(&plan.change)) return drain->isCancel ? "Stop draining" : "Drain";
    if (const auto* pause = std::get_if<PauseCoordination>(&plan.change)) return pause->isPaused ? "Pause" : "Resume";
    if (const auto* membership = std::get_if<MembershipChange>(&plan.change))
        return membership->isJoin ? "Join" : "Leave";
    return "Save rules";
}

Result<Plan> planOf(const ActionPath& path, const ActionRequest& request, const std::stop_token& stop) {
    if (const auto* action = std::get_if<Action>(&request)) return path.plan(*action, stop);
    if (const auto* membership = std::get_if<MembershipChange>(&request)) return path.planMembership(*membership, stop);
    return path.planUndo(std::get<int64_t>(request), stop);
}

Tone toneOf(Consequence::Weight weight) {
    return weight == Consequence::Weight::kDanger    ? Tone::kBad
           : weight == Consequence::Weight::kWarning ? Tone::kWarning
                                                     : Tone::kPlain;
}

QLineEdit* makeField(const QString& name, const QString& example) {
    auto* field = new QLineEdit;
    field->setAccessibleName(name);
    field->setPlaceholderText(example);
    return field;
}

}  // namespace

struct ActionDialog::Steps {
    std::atomic<int> numDone = 0;
    std::atomic<int> numTotal = 0;
};

ActionDialog::ActionDialog(std::shared_ptr<ActionPath> path, const ActionRequest& request, QAction* allowChanges,
                           QWidget* parent)
    : QDialog(parent),
      path_(std::move(path)),
      scroller_(static_cast<QScrollArea*>(makeScrolling(wrapLayout(lines_)))),
      comment_(makeField("Comment", "Why? For the audit log (optional)")),
      count_(makeField("Number of segments", "Number")),
      progress_(new QProgressBar) {
    setAttribute(Qt::WA_DeleteOnClose);
    setObjectName("actionDialog");
    layOut();
    QPushButton* allow = makeButton("Allow changes", "unlock");
    allow->setAutoDefault(false);
    readOnly_->addTool(allow);
    typingPause_.setSingleShot(true);
    typingPause_.setInterval(400);

    connect(allow, &QPushButton::clicked, this, [this, allowChanges] {
        allowChanges->setChecked(true);
        refresh();
        (count_->isVisible() ? count_ : comment_)->setFocus();
    });
    connect(&typingPause_, &QTimer::timeout, this, &ActionDialog::makePlan);
    connect(count_, &QLineEdit::textChanged, this, &ActionDialog::refresh);
    connect(close_, &QPushButton::clicked, this, &ActionDialog::reject);
    connect(go_, &QPushButton::clicked, this, &ActionDialog::carryOut);
    for (QLineEdit* field : {comment_, count_}) connect(field, &QLineEdit::returnPressed, go_, &QPushButton::click);
    connect(retry_, &QPushButton::clicked, this, &ActionDialog::makePlan);
    connect(lastingWay_, &QPushButton::clicked, this, [this] { begin(*plan_->lastingWay); });
    connect(rules_, &QPushButton::clicked, this, [this] {
        QDialog::reject();
        emit rulesWanted();
    });
    connect(undo_, &QPushButton::clicked, this, [this] { begin(outcome_->number); });
    connect(watch_, &QPushButton::clicked, this, [this] {
        accept();
        emit drainBegun(drainedServers());
    });
    begin(request);
}

ActionDialog::~ActionDialog() { stopRun_.request_stop(); }

void ActionDialog::layOut() {
    QHBoxLayout* buttons = makeRow();
    for (QPushButton* button : {lastingWay_, rules_, undo_, retry_, watch_, close_, go_}) {
        if (button == retry_) buttons->addStretch();
        button->setAutoDefault(false);
        buttons->addWidget(button);
    }
    count_->setFixedWidth(fontMetrics().height() * 6);
    danger_->addTool(count_);
    progress_->setTextVisible(false);
    scroller_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);

    QVBoxLayout* column = makeColumn();
    setLayout(column);
    column->setContentsMargins(kMargin, 20, kMargin, 18);
    column->setSizeConstraint(QLayout::SetNoConstraint);
    column->addWidget(heading_);
    column->addLayout(formPlace_);
    for (QWidget* widget :
         std::initializer_list<QWidget*>{scroller_, message_, readOnly_, comment_, danger_, progress_})
        column->addWidget(widget);
    column->addLayout(buttons);
    setFixedWidth(fontMetrics().height() * 38);
    // Near the top, since it grows downwards as the plan comes in.
    move(parentWidget()->mapToGlobal(QPoint((parentWidget()->width() - width()) / 2, kGap)));
}

void ActionDialog::begin(const ActionRequest& request) {
    clearLayout(*formPlace_);
    request_ = request;
    const auto* action = std::get_if<Action>(&request_);
    const auto* membership = std::get_if<MembershipChange>(&request_);
    form_ = action ? new ActionForm(*action, *path_->connection().snapshot()) : nullptr;
    joinForm_ = membership && membership->isJoin ? new JoinForm(membership->terms) : nullptr;
    const auto planAfterPause = [this] {
        forgetPlan();
        typingPause_.start();
        refresh();
    };
    if (form_) {
        formPlace_->addWidget(form_);
        connect(form_, &ActionForm::changed, this, planAfterPause);
    } else if (joinForm_) {
        formPlace_->addWidget(joinForm_);
        connect(joinForm_, &JoinForm::changed, this, planAfterPause);
    }
    if (outcome_) comment_->clear();
    makePlan();
    (form_ && form_->focusProxy() ? static_cast<QWidget*>(form_) : close_)->setFocus();
}

Result<ActionRequest> ActionDialog::filledRequest() const {
    if (form_) return form_->action();
    if (!joinForm_) return request_;
    return joinForm_->terms().map(
        [](const MemberTerms& terms) { return ActionRequest(MembershipChange{true, terms}); });
}

QString ActionDialog::titleWithoutPlan() const {
    if (const auto* number = std::get_if<int64_t>(&request_)) return QString("Undo action %1").arg(*number);
    return form_ ? form_->title() : joinForm_ ? "Join the cluster" : "Leave the cluster";
}

void ActionDialog::forgetPlan() {
    planJob_.cancel();
    plan_.reset();
    outcome_.reset();
    hasPlanningFailed_ = false;
    clearLayout(*lines_);
    message_->hide();
    heading_->setText(titleWithoutPlan());
    setWindowTitle(heading_->text());
    count_->clear();
}

void ActionDialog::makePlan() {
    forgetPlan();
    const Result<ActionRequest> action = filledRequest();
    if (action) {
        addLine(Tone::kBusy, "Working out what would happen…");
        planJob_.start(
            [path = path_, request = *action](const std::stop_token& stop) { return planOf(*path, request, stop); },
            [this](Result<Plan> plan) { showPlan(std::move(plan)); });
    } else {
        addLine(action.error().code == ErrorCode::kCancelled ? Tone::kPlain : Tone::kBad,
                sentence(action.error().message));
    }
    refresh();
}

void ActionDialog::addLine(Tone tone, const QString& text) {
    QLabel* label = makeProse(text, tone == Tone::kBad ? "strong" : "");
    QHBoxLayout* row = makeRow(10);
    row->addWidget(new IconView(fontMetrics().height(), toneIcon(tone)), 0, Qt::AlignTop);
    row->addWidget(label, 1);
    QWidget* line = wrapLayout(row);
    lines_->addWidget(line);
    line->show();
}

void ActionDialog::showPlan(Result<Plan> plan) {
    clearLayout(*lines_);
    hasPlanningFailed_ = !plan;
    if (!plan) {
        addLine(Tone::kBad, sentence(shortened(plan.error().message, 900)));
        return refresh();
    }
    plan_ = std::move(*plan);
    if (joinForm_) joinForm_->suggest(std::get<MembershipChange>(plan_->change).terms);
    heading_->setText(toQt(plan_->title) + (plan_->isNeeded ? "?" : ""));
    for (const Consequence& each : plan_->consequences) addLine(toneOf(each.weight), toQt(shortened(each.text, 900)));
    const std::vector<SegmentId> ids = segmentsOf(plan_->change);
    for (size_t index = 0; index < std::min(ids.size(), kMaxIdsShown + 1); ++index) {
        auto* label = new ElidedLabel("muted", Qt::ElideMiddle);
        const auto numMore = static_cast<int64_t>(ids.size() - index);
        label->setText(
            toQt(index < kMaxIdsShown || numMore == 1 ? ids[index].str() : "and " + formatCount(numMore) + " more"));
        lines_->addWidget(label);
        label->show();
    }
    lastingWay_->setText(toQt(plan_->lastingWayTitle) + "…");
    go_->setText(captionOf(*plan_) + (purpose_.isEmpty() ? "" : " and " + purpose_));
    go_->setProperty("kind", plan_->numEndangered > 0 ? "danger" : "primary");
    style()->unpolish(go_);
    style()->polish(go_);
    const QString cluster = toQt(plan_->cluster);
    readOnly_->showMessage(Tone::kPlain, "The connection to " + cluster + " is read-only.");
    danger_->showMessage(Tone::kBad, QString("This endangers %1 on %2. Type that number to confirm.")
                                         .arg(toQt(countOf(plan_->numEndangered, "segment")), cluster));
    refresh();
}

std::vector<Name> ActionDialog::drainedServers() const {
    const Result<Action> action = form_ ? form_->action() : Action();
    const auto* drain = form_ && action ? std::get_if<DrainServers>(&*action)
                        : plan_         ? std::get_if<DrainServers>(&plan_->change)
                                        : nullptr;
    return drain && !drain->isCancel ? drain->servers : std::vector<Name>();
}

void ActionDialog::carryOut() {
    const Confirmation confirmation{comment_->text().toStdString(), plan_->cluster,
                                    count_->text().remove(',').toLongLong()};
    const auto steps = std::make_shared<Steps>();
    stopRun_ = {};
    runJob_.start(
        [path = path_, plan = *plan_, confirmation, steps, stop = stopRun_.get_token()](const std::stop_token&) {
            return path->carryOut(plan, confirmation, stop, [&](int64_t numDone, int64_t numTotal) {
                steps->numTotal = static_cast<int>(numTotal);
                steps->numDone = static_cast<int>(numDone);
            });
        },
        [this](const Result<ActionOutcome>& outcome) { showOutcome(outcome); });
    progress_->setRange(0, 0);
    progressClock_.disconnect();
    connect(&progressClock_, &QTimer::timeout, this, [this, steps] {
        progress_->setMaximum(steps->numTotal);
        progress_->setValue(steps->numDone);
    });
    progressClock_.start(100);
    message_->showMessage(Tone::kBusy, "Sending it, and reading the state back…");
    refresh();
}

void ActionDialog::showOutcome(const Result<ActionOutcome>& outcome) {
    progressClock_.stop();
    if (!outcome) {
        makePlan();
        message_->showMessage(Tone::kBad, "Nothing was changed. " + sentence(outcome.error().message));
        return refresh();
    }
    outcome_ = *outcome;
    const bool isDone = outcome->state == ActionOutcome::State::kDone;
    // The embedded node's tables and the status line show the outcome at once, and a drain has a panel of its own.
    if (const std::vector<Name> drained = drainedServers();
        isDone && (!drained.empty() || isLeaving(plan_->change) || path_->connection().snapshot()->isStandalone)) {
        accept();
        if (!drained.empty()) emit drainBegun(drained);
        return;
    }
    heading_->setText(toQt(plan_->title));
    const QString logged = outcome->number > 0 ? QString(" Logged as action %1.").arg(outcome->number) : QString();
    message_->showMessage(isDone                                            ? Tone::kGood
                          : outcome->state == ActionOutcome::State::kFailed ? Tone::kBad
                                                                            : Tone::kWarning,
                          sentence(outcome->text) + logged);
    refresh();
    close_->setFocus();
}

void ActionDialog::reject() {
    if (!runJob_.isRunning()) return QDialog::reject();
    stopRun_.request_stop();
}

void ActionDialog::refresh() {
    const bool isRunning = runJob_.isRunning();
    const bool isAsking = plan_ && plan_->isNeeded && !outcome_;
    const bool isAllowed = path_->allowsChanges() || (plan_ && isLeaving(plan_->change));
    const bool isDangerous = isAsking && plan_->numEndangered > 0;
    const bool isCountTyped = isDangerous && count_->text().remove(',').toLongLong() == plan_->numEndangered;
    if (form_) form_->setEnabled(!isRunning && !outcome_);
    if (joinForm_) joinForm_->setEnabled(!isRunning && !outcome_);
    rules_->setVisible(plan_ && std::holds_alternative<MembershipChange>(plan_->change) && !isRunning);
    readOnly_->setVisible(isAsking && !isAllowed);
    comment_->setVisible(isAsking && isAllowed && !isRunning);
    danger_->setVisible(isDangerous && isAllowed && !isRunning);
    progress_->setVisible(isRunning);
    lastingWay_->setVisible(plan_ && plan_->lastingWay && !isRunning);
    retry_->setVisible(hasPlanningFailed_ ||
                       (joinForm_ && outcome_ && outcome_->state == ActionOutcome::State::kFailed));
    watch_->setVisible(plan_ && !plan_->isNeeded && !drainedServers().empty());
    undo_->setVisible(outcome_ && outcome_->canUndo);
    close_->setText(isRunning ? "Stop" : outcome_ || (plan_ && !plan_->isNeeded) ? "Close" : "Cancel");
    go_->setVisible(isAsking);
    go_->setEnabled(isAsking && isAllowed && !isRunning && (!isDangerous || isCountTyped));

    // Only the consequences scroll, so that the confirmation and the buttons are always in view.
    lines_->invalidate();
    const int wanted =
        std::max(lines_->totalHeightForWidth(width() - 2 * kMargin), lines_->isEmpty() ? 0 : fontMetrics().height());
    scroller_->setFixedHeight(wanted);
    layout()->invalidate();
    const int others = layout()->totalHeightForWidth(width()) - wanted;
    scroller_->setFixedHeight(std::min(wanted, std::max(parentWidget()->height() - 60 - others, 120)));
    setFixedHeight(others + scroller_->height());
}

}  // namespace henge
