#pragma once

#include <QObject>
#include <QPointer>
#include <list>
#include "ui/actions/ActionRequest.h"
#include "ui/base/Job.h"
#include "ui/base/Page.h"

class QPushButton;

namespace henge {

class ActionDialog;
class ActionPath;
class DrainPanel;

/// Takes the changes that pages ask for to the action path of the source on show, and owns their dialogs.
class ActionCenter final : public QObject {
public:
    /// `window` is the parent of its dialogs.
    ActionCenter(const PageContext& context, QWidget* window);

    /// Says whether changes are allowed, and leads to the log and to drains. The status line shows and owns it.
    QWidget* indicator() const { return indicator_; }

    /// The window calls it ten times a second, and when the source changes.
    void poll();

private:
    /// Null while there is no connection.
    const std::shared_ptr<ActionPath>& shownPath() const;
    void followSources();
    void begin(const Action& action);
    void beginJoin();
    void beginLeave(const QString& purpose, const std::function<void()>& then);
    ActionDialog* openDialog(const std::shared_ptr<ActionPath>& path, const ActionRequest& request);
    void loadWaitingFiles();
    void showLog();
    void followDrain(const std::vector<Name>& servers);

    PageContext context_;
    QWidget* window_;
    QWidget* indicator_;
    QLabel* readOnly_;
    QWidget* switch_;
    QPushButton* drainButton_;
    std::shared_ptr<ActionPath> embeddedPath_;
    std::shared_ptr<ActionPath> clusterPath_;
    QPointer<DrainPanel> drainPanel_;
    std::vector<std::string> waitingFiles_;
    Job filesJob_;
};

}  // namespace henge
