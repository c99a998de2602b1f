#pragma once

#include <QAbstractButton>
#include <QBoxLayout>
#include <QLabel>
#include <QPushButton>

#include "ui/theme/Theme.h"

class QComboBox;
class QLineEdit;

namespace henge {

// The small parts that pages are made of. A `kind` names a rule of resources/theme.qss. No label here reads markup.

inline constexpr int kGap = 12;

QLabel* makeLabel(const QString& text = {}, const char* kind = "");
QLabel* makeParagraph(const QString& text = {}, const char* kind = "");
/// A paragraph that can be selected, and is copied without the marks of `breakable`.
QLabel* makeProse(const QString& text = {}, const char* kind = "");
QWidget* makeDivider();
QPushButton* makeButton(const QString& text, const QString& iconName = {}, const char* kind = "");

/// Follows the action's text, icon and state.
QPushButton* makeButton(QAction* action, const char* kind = "");

/// Opens `menu` below itself.
QPushButton* makeMenuButton(const QString& text, const QString& iconName, QMenu* menu);

/// A drop-down list whose width does not follow its items.
QComboBox* makePicker(const QString& name, int numLetters);

/// A property for a picker with an object name and fixed items: its choice is remembered with the layout.
inline constexpr const char* kIsPartOfLayout = "isPartOfLayout";

/// Ctrl+F goes there while `owner` is on show, and Esc clears it.
QLineEdit* makeFilterField(QWidget* owner, const QString& hint);

/// Layouts with no margins.
QHBoxLayout* makeRow(int spacing = 8);
QVBoxLayout* makeColumn(int spacing = kGap);
QWidget* wrapLayout(QLayout* layout);

/// Scrolls up and down when the window is too low for `content`.
QWidget* makeScrolling(QWidget* content);

/// Removes what the layout holds. Safe in a click on one of its buttons.
void clearLayout(QLayout& layout);

/// One line that is cut to fit, with the whole text in its tooltip.
class ElidedLabel final : public QLabel {
public:
    explicit ElidedLabel(const char* kind = "", Qt::TextElideMode cut = Qt::ElideRight);
    QSize minimumSizeHint() const override;

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;

private:
    Qt::TextElideMode cut_;
};

class IconView final : public QWidget {
public:
    explicit IconView(int side, QIcon icon = {});
    void setIcon(const QIcon& icon);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    QIcon icon_;
};

/// On or off, with its text at the right.
class Switch final : public QAbstractButton {
public:
    explicit Switch(const QString& text);
    /// Shows and sets a checkable action.
    explicit Switch(QAction* action);
    QSize sizeHint() const override;

protected:
    void paintEvent(QPaintEvent* event) override;
};

}  // namespace henge
