#pragma once

#include <QDialog>
#include "core/operations/actions/ActionPath.h"
#include "ui/base/Job.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/ListTable.h"

namespace henge {

/// Every logged action, the newest first. It deletes itself when it closes.
class LogDialog final : public QDialog {
    Q_OBJECT

public:
    /// `path` is that of the source on show, and may be null.
    LogDialog(const ActionLog& log, std::shared_ptr<ActionPath> path, QWidget* parent);

signals:
    void undoWanted(int64_t number);

private:
    void showSelection();

    std::shared_ptr<ActionPath> path_;
    ListTable<LogEntry>* table_;
    QLabel* details_ = makeParagraph({}, "muted");
    QPushButton* undo_ = makeButton("Undo…");
    Job job_;
};

}  // namespace henge
