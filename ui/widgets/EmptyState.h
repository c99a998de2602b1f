#pragma once

#include <QString>
#include <QWidget>
#include <vector>

#include "ui/theme/Theme.h"

class QVBoxLayout;

namespace henge {

/// Why there is nothing to show, and what to do next.
struct Notice {
    QString iconName;
    QString title;
    QString text;
    /// The first is the likeliest.
    std::vector<QAction*> actions;
    Tone tone = Tone::kMuted;

    bool operator==(const Notice&) const = default;
};

class EmptyState final : public QWidget {
public:
    EmptyState();
    void setNotice(const Notice& notice);

private:
    QVBoxLayout* column_;
    Notice notice_;
};

}  // namespace henge
