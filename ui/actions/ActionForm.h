#pragma once

#include <QWidget>
#include "core/base/Result.h"
#include "core/model/Action.h"
#include "core/model/ClusterSnapshot.h"
class QComboBox;
class QGridLayout;
class QLineEdit;

namespace henge {

/// Asks for what an Action leaves open. It is hidden if that is nothing.
class ActionForm final : public QWidget {
    Q_OBJECT

public:
    ActionForm(Action action, const ClusterSnapshot& snapshot);

    /// What to head the dialog with until there is a plan.
    QString title() const;

    /// Fails with kCancelled and a prompt while something is blank, and with another code for a fault.
    Result<Action> action() const;

signals:
    void changed();

private:
    void add(const QString& name, QWidget* field, int row, int column);
    QComboBox* addPicker(const QString& name, int row, int column);
    QLineEdit* addField(const QString& name, const QString& example, int row, int column);
    void askForServer(const QString& blank, const std::vector<const ServerState*>& servers);
    void askForInterval(const MarkSegments& mark, const ClusterSnapshot& snapshot);

    Action action_;
    QGridLayout* grid_;
    QComboBox* server_ = nullptr;
    QLineEdit* dataSource_ = nullptr;
    QComboBox* usage_ = nullptr;
    QLineEdit* interval_ = nullptr;
    QLineEdit* zone_ = nullptr;
};

}  // namespace henge
