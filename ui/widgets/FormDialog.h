#pragma once

#include <QDialog>

#include "ui/widgets/Banner.h"

class QLineEdit;

namespace henge {

/// A small question, with its fault shown in place. It deletes itself when it closes.
class FormDialog : public QDialog {
public:
    FormDialog(const QString& title, const QString& text, const QString& acceptText, QWidget* parent);

    /// Call before showing it: Enter then cancels, and the other button is red.
    void markDestructive();

protected:
    QLineEdit* addField(const QString& name, const QString& value, const QString& example);
    void showFault(const QString& problem);

private:
    QPushButton* cancel_ = makeButton("Cancel");
    QPushButton* accept_;
    QVBoxLayout* fields_ = makeColumn(4);
    Banner* fault_ = new Banner("formFault");
};

}  // namespace henge
