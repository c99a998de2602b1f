#pragma once

#include <QFrame>

#include "ui/widgets/Controls.h"

namespace henge {

/// A surface with a heading. Its content reaches the edges, which suits tables.
class Card final : public QFrame {
public:
    explicit Card(const QString& title = {}, QWidget* content = nullptr);

    void setNote(const QString& note);
    /// At the right of the heading.
    void addTool(QWidget* tool);
    QVBoxLayout& body() const { return *body_; }

private:
    QVBoxLayout* body_ = makeColumn(0);
    QHBoxLayout* heading_ = nullptr;
    ElidedLabel* note_ = nullptr;
};

/// One key figure, with its name above and a remark below.
class Figure final : public QFrame {
public:
    explicit Figure(const QString& name);

    void setValue(const QString& value, const QString& remark);
    QString value() const { return value_->text(); }

private:
    ElidedLabel* value_ = new ElidedLabel("figure");
    ElidedLabel* remark_ = new ElidedLabel("muted");
};

/// Side by side, at equal widths.
QHBoxLayout* makeEvenRow(std::initializer_list<QWidget*> widgets);

}  // namespace henge
