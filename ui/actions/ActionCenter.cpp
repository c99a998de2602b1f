#include "ui/actions/ActionCenter.h"

#include "ui/actions/ActionDialog.h"
#include "ui/actions/DrainPanel.h"
#include "ui/actions/LogDialog.h"
#include "ui/base/Commands.h"
#include "ui/base/Sources.h"
#include "ui/base/Wording.h"

namespace henge {

namespace {

/// Whoever began their drain.
std::vector<Name> drainingServers(const Sources& sources) {
    const auto snapshot = sources.snapshot();
    std::vector<Name> names;
    for (const ServerState& server : snapshot->servers) {
        if (server.role == ServerRole::kHistorical && sources.isDraining(server.name)) names.push_back(server.name);
    }
    return names;
}

struct FilesLeft {
    std::vector<std::string> toConfirm;
    std::vector<Path> unreadable;
};

/// Choosing the files was confirmation enough, unless they would hide data.
FilesLeft loadHarmlessFiles(ActionPath& path, const std::vector<std::string>& chosen, const std::stop_token& stop) {
    FilesLeft left;
    std::vector<std::string> files = chosen;
    Result<Plan> plan = path.plan(LoadSegments{.files = files}, stop);
    if (!plan) {
        files.clear();
        for (const std::string& file : chosen)
            describeFiles({file}) ? files.push_back(file) : left.unreadable.push_back(file);
        plan = path.plan(LoadSegments{.files = files}, stop);
    }
    if (!plan || !path.carryOut(*plan, {}, stop)) left.toConfirm = std::move(files);
    return left;
}

}  // namespace

ActionCenter::ActionCenter(const PageContext& context, QWidget* window)
    : QObject(window),
      context_(context),
      window_(window),
      readOnly_(makeLabel({}, "strong")),
      switch_(new Switch(context.commands.allowChanges)),
      drainButton_(makeButton({}, "servers", "quiet")) {
    QHBoxLayout* row = makeRow(8);
    row->addWidget(drainButton_);
    row->addWidget(makeButton(context.commands.showActionLog, "quiet"));
    row->addWidget(readOnly_);
    row->addWidget(switch_);
    indicator_ = wrapLayout(row);
    drainButton_->setObjectName("drainProgress");
    drainButton_->hide();

    connect(&context.commands, &Commands::actionWanted, this, &ActionCenter::begin);
    for (QAction* join : {context.commands.joinCluster, context.commands.rejoinCluster})
        connect(join, &QAction::triggered, this, &ActionCenter::beginJoin);
    connect(context.commands.leaveCluster, &QAction::triggered, this, [this] { beginLeave({}, [] {}); });
    connect(&context.commands, &Commands::leaveWanted, this, &ActionCenter::beginLeave);
    connect(&context.sources, &Sources::switched, this, &ActionCenter::poll);
    connect(context.commands.showActionLog, &QAction::triggered, this, &ActionCenter::showLog);
    connect(context.commands.allowChanges, &QAction::toggled, this, [this](bool isAllowed) {
        if (clusterPath_) clusterPath_->allowChanges(isAllowed);
        poll();
    });
    connect(drainButton_, &QPushButton::clicked, this,
            [this] { followDrain(drainPanel_ ? std::vector<Name>() : drainingServers(context_.sources)); });
}

const std::shared_ptr<ActionPath>& ActionCenter::shownPath() const {
    return context_.sources.isEmbeddedShown() ? embeddedPath_ : clusterPath_;
}

void ActionCenter::followSources() {
    const Sources& sources = context_.sources;
    if (sources.node().get() != (embeddedPath_ ? &embeddedPath_->connection() : nullptr))
        embeddedPath_ = sources.node() ? std::make_shared<ActionPath>(sources.node(), sources.dataFolder()) : nullptr;
    if (sources.cluster().get() == (clusterPath_ ? &clusterPath_->connection() : nullptr)) return;
    if (clusterPath_) clusterPath_->allowChanges(false);
    delete drainPanel_;
    clusterPath_ = sources.cluster()
                       ? std::make_shared<ActionPath>(sources.cluster(), sources.dataFolder(), sources.member())
                       : nullptr;
    context_.commands.allowChanges->setChecked(false);
}

void ActionCenter::poll() {
    followSources();
    loadWaitingFiles();
    const bool isCluster = !context_.sources.isEmbeddedShown() && !context_.sources.isPast();
    readOnly_->setText(clusterPath_ && clusterPath_->allowsChanges() ? "Changes allowed" : "Read-only");
    readOnly_->setVisible(isCluster);
    switch_->setVisible(isCluster);
    if (drainPanel_) drainPanel_->poll();
    const QString drain = drainPanel_                                               ? drainPanel_->summary()
                          : !isCluster || drainingServers(context_.sources).empty() ? ""
                                                                                    : "Drain progress";
    drainButton_->setText(drain);
    drainButton_->setVisible(!drain.isEmpty() && !context_.sources.isPast());
}

void ActionCenter::begin(const Action& action) {
    if (const auto* load = std::get_if<LoadSegments>(&action); load && !load->files.empty()) {
        if (!context_.sources.acceptsFiles()) return;
        std::ranges::copy(load->files, std::back_inserter(waitingFiles_));
        context_.sources.showEmbedded();
        return poll();
    }
    if (!context_.sources.acceptsChanges()) return;
    poll();
    // What a member holds is the cluster's, so a drop takes the cluster's guards.
    if (const auto* drop = std::get_if<DropSegments>(&action);
        drop && context_.sources.isEmbeddedShown() && context_.sources.isJoined()) {
        openDialog(clusterPath_, DropSegments{drop->segments, context_.sources.membership().terms.server()});
    } else if (shownPath()) {
        openDialog(shownPath(), action);
    }
}

void ActionCenter::beginJoin() {
    if (!context_.sources.acceptsChanges()) return;
    poll();
    if (clusterPath_) openDialog(clusterPath_, MembershipChange{true, context_.sources.membership().terms});
}

void ActionCenter::beginLeave(const QString& purpose, const std::function<void()>& then) {
    context_.sources.pollMembership();
    if (!context_.sources.isJoined()) return then();
    ActionDialog* dialog = openDialog(clusterPath_, MembershipChange{false});
    dialog->setPurpose(purpose);
    connect(dialog, &QDialog::accepted, this, then, Qt::QueuedConnection);
}

ActionDialog* ActionCenter::openDialog(const std::shared_ptr<ActionPath>& path, const ActionRequest& request) {
    auto* dialog = new ActionDialog(path, request, context_.commands.allowChanges, window_);
    connect(dialog, &ActionDialog::drainBegun, this, &ActionCenter::followDrain);
    connect(dialog, &ActionDialog::rulesWanted, context_.commands.showClusterRules, &QAction::trigger);
    dialog->open();
    return dialog;
}

void ActionCenter::loadWaitingFiles() {
    if (waitingFiles_.empty() || !embeddedPath_ || filesJob_.isRunning()) return;
    filesJob_.start([path = embeddedPath_, files = std::exchange(waitingFiles_, {})](
                        const std::stop_token& stop) { return loadHarmlessFiles(*path, files, stop); },
                    [this](const FilesLeft& left) {
                        if (!embeddedPath_) return;
                        if (!left.toConfirm.empty()) openDialog(embeddedPath_, LoadSegments{.files = left.toConfirm});
                        // The queue names each file that is no segment, and can try it again.
                        if (!left.unreadable.empty()) context_.sources.loadFiles(left.unreadable);
                    });
}

void ActionCenter::showLog() {
    poll();
    auto* dialog = new LogDialog(ActionPath::logIn(context_.sources.dataFolder()), shownPath(), window_);
    connect(dialog, &LogDialog::undoWanted, this,
            [this, path = shownPath()](int64_t number) { openDialog(path, number); });
    dialog->open();
}

void ActionCenter::followDrain(const std::vector<Name>& servers) {
    if (!clusterPath_) return;
    if (!drainPanel_) {
        drainPanel_ = new DrainPanel(context_.sources.cluster(), window_);
        connect(drainPanel_, &DrainPanel::cancelWanted, this,
                [this](const std::vector<Name>& draining) { openDialog(clusterPath_, DrainServers{draining, true}); });
    }
    drainPanel_->follow(servers);
    drainPanel_->show();
    drainPanel_->raise();
}

}  // namespace henge
