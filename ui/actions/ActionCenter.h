#pragma once

#include <QObject>

#include "ui/base/Page.h"

namespace henge {

/// Plans, confirms and carries out the changes that pages ask for.
class ActionCenter final : public QObject {
public:
    /// `window` is the parent of its dialogs.
    ActionCenter(const PageContext& context, QWidget* window);

    /// Says whether changes are allowed. The status line shows and owns it.
    QWidget* indicator() const { return indicator_; }

    /// The window calls it ten times a second, and when the source changes.
    void poll();

private:
    PageContext context_;
    QWidget* window_;
    QWidget* indicator_;
};

}  // namespace henge
