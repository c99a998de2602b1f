#pragma once

#include <QDialog>
#include <QTimer>
#include "core/operations/actions/DrainWatch.h"
#include "ui/base/Job.h"
#include "ui/widgets/Controls.h"

namespace henge {

/// Follows drains beside the window, which stays usable. It goes on watching while it is hidden.
class DrainPanel final : public QDialog {
    Q_OBJECT

public:
    DrainPanel(std::shared_ptr<Connection> connection, QWidget* parent);

    /// In addition to those that it follows.
    void follow(const std::vector<Name>& servers);

    /// A few words for the status line.
    QString summary() const;
    /// Looks again at once after any action, and goes once it is hidden and has nothing left to follow.
    void poll();

signals:
    void cancelWanted(const std::vector<henge::Name>& servers);

private:
    void look();
    void showStatuses();
    std::vector<Name> listedServers() const;

    std::shared_ptr<Connection> connection_;
    std::vector<DrainStatus> statuses_;
    std::shared_ptr<DrainWatch> watch_;
    uint64_t numClears_ = 0;
    Job job_;
    QTimer pause_;
    QVBoxLayout* rows_ = makeColumn(14);
    QPushButton* cancel_ = makeButton("Cancel the drain…");
    QPushButton* close_ = makeButton("Hide");
};

}  // namespace henge
