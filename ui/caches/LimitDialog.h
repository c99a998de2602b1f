#pragma once

#include "ui/base/Job.h"
#include "ui/widgets/FormDialog.h"

namespace henge {

class EmbeddedConnection;

class LimitDialog final : public FormDialog {
public:
    LimitDialog(std::shared_ptr<EmbeddedConnection> node, QWidget* parent);
    void accept() override;

private:
    std::shared_ptr<EmbeddedConnection> node_;
    QLineEdit* size_;
    Job job_;
};

}  // namespace henge
