#include "ui/widgets/Controls.h"

#include <QAction>
#include <QEvent>
#include <QPainter>
#include <QScrollArea>

#include <QClipboard>
#include <QComboBox>
#include <QGuiApplication>
#include <QLineEdit>
#include <QMenu>
#include <QShortcut>
#include <QStyledItemDelegate>
#include "ui/base/Wording.h"

namespace henge {

namespace {

constexpr QSize kSwitchTrack(28, 16);

template <class Layout>
Layout* makeLayout(int spacing) {
    auto* layout = new Layout;
    layout->setContentsMargins({});
    layout->setSpacing(spacing);
    return layout;
}

}  // namespace

QLabel* makeLabel(const QString& text, const char* kind) {
    auto* label = new QLabel;
    label->setTextFormat(Qt::PlainText);
    label->setProperty("kind", kind);
    label->setText(text);
    return label;
}

QLabel* makeParagraph(const QString& text, const char* kind) {
    QLabel* label = makeLabel(text, kind);
    label->setWordWrap(true);
    // Or its longest word would set the window's least width.
    label->setMinimumWidth(40);
    return label;
}

QLabel* makeProse(const QString& text, const char* kind) {
    QLabel* label = makeParagraph(breakable(text), kind);
    label->setTextInteractionFlags(Qt::TextSelectableByMouse);
    label->setContextMenuPolicy(Qt::ActionsContextMenu);
    QAction* copy = label->addAction("Copy", QKeySequence::Copy, label, [label] {
        QGuiApplication::clipboard()->setText(
            unbroken(label->hasSelectedText() ? label->selectedText() : label->text()));
    });
    copy->setShortcutContext(Qt::WidgetShortcut);
    return label;
}

QWidget* makeDivider() {
    auto* line = new QFrame;
    line->setObjectName("divider");
    line->setFixedHeight(1);
    return line;
}

QPushButton* makeButton(const QString& text, const QString& iconName, const char* kind) {
    auto* button = new QPushButton(text);
    button->setProperty("kind", kind);
    button->setFocusPolicy(Qt::TabFocus);
    button->setCursor(Qt::PointingHandCursor);
    button->setIconSize(text.isEmpty() ? QSize(16, 16) : QSize(19, 16));
    const bool isPrimary = std::string_view(kind) == "primary";
    if (!iconName.isEmpty())
        button->setIcon(themedIcon(iconName, isPrimary ? ColorRole::kOnAccent : ColorRole::kMutedText));
    return button;
}

QPushButton* makeButton(QAction* action, const char* kind) {
    QPushButton* button = makeButton(action->text(), action->data().toString(), kind);
    button->setEnabled(action->isEnabled());
    QObject::connect(action, &QAction::enabledChanged, button, &QWidget::setEnabled);
    QObject::connect(button, &QPushButton::clicked, action, &QAction::trigger);
    return button;
}

QPushButton* makeMenuButton(const QString& text, const QString& iconName, QMenu* menu) {
    // With QPushButton::setMenu, the stylesheet's padding would not reach the icon.
    QPushButton* button = makeButton(text, iconName, "menu");
    QHBoxLayout* row = makeRow();
    row->setContentsMargins(0, 0, 8, 0);
    row->addWidget(new IconView(14, themedIcon("chevron-down")), 0, Qt::AlignRight);
    button->setLayout(row);
    QObject::connect(button, &QPushButton::clicked, menu, [button, menu] {
        menu->setMinimumWidth(button->width());
        menu->popup(button->mapToGlobal(QPoint(0, button->height() + 2)));
    });
    // The menu takes the event that would tell the button that the pointer has left.
    QObject::connect(menu, &QMenu::aboutToHide, button, [button] {
        button->setAttribute(Qt::WA_UnderMouse, false);
        button->update();
    });
    return button;
}

QLineEdit* makeFilterField(QWidget* owner, const QString& hint) {
    auto* field = new QLineEdit;
    field->setAccessibleName("Filter");
    field->setPlaceholderText(hint);
    field->setClearButtonEnabled(true);
    field->setAcceptDrops(false);
    field->addAction(themedIcon("search"), QLineEdit::LeadingPosition);
    field->setMaximumWidth(owner->fontMetrics().height() * 28);
    new QShortcut(QKeySequence::Find, owner, field, [field] {
        field->setFocus();
        field->selectAll();
    });
    // Once it is empty, Esc is for the dialog around it.
    auto* clearing = new QShortcut(QKeySequence::Cancel, field, field, &QLineEdit::clear, Qt::WidgetShortcut);
    clearing->setEnabled(false);
    QObject::connect(field, &QLineEdit::textChanged, clearing,
                     [clearing](const QString& text) { clearing->setEnabled(!text.isEmpty()); });
    return field;
}

QComboBox* makePicker(const QString& name, int numLetters) {
    auto* picker = new QComboBox;
    picker->setAccessibleName(name);
    picker->setToolTip(name);
    picker->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    picker->setMinimumContentsLength(numLetters);
    // The default delegate ignores the stylesheet.
    picker->setItemDelegate(new QStyledItemDelegate(picker));
    return picker;
}

QHBoxLayout* makeRow(int spacing) { return makeLayout<QHBoxLayout>(spacing); }

QVBoxLayout* makeColumn(int spacing) { return makeLayout<QVBoxLayout>(spacing); }

QWidget* wrapLayout(QLayout* layout) {
    auto* widget = new QWidget;
    widget->setLayout(layout);
    return widget;
}

QWidget* makeScrolling(QWidget* content) {
    auto* area = new QScrollArea;
    area->setWidgetResizable(true);
    area->setFocusPolicy(Qt::NoFocus);
    area->setWidget(content);
    return area;
}

void clearLayout(QLayout& layout) {
    while (QLayoutItem* item = layout.takeAt(0)) {
        if (QWidget* widget = item->widget()) {
            widget->hide();
            widget->deleteLater();
        } else if (QLayout* inner = item->layout()) {
            clearLayout(*inner);
        }
        delete item;
    }
}

ElidedLabel::ElidedLabel(const char* kind, Qt::TextElideMode cut) : cut_(cut) {
    setTextFormat(Qt::PlainText);
    setProperty("kind", kind);
}

QSize ElidedLabel::minimumSizeHint() const { return {0, QLabel::minimumSizeHint().height()}; }

bool ElidedLabel::event(QEvent* event) {
    if (event->type() == QEvent::ToolTip) setToolTip(sizeHint().width() > width() ? plainToolTip(text()) : QString());
    return QLabel::event(event);
}

void ElidedLabel::paintEvent(QPaintEvent*) {
    const bool fits = sizeHint().width() <= width();
    QPainter(this).drawText(rect(), static_cast<int>(alignment()) | Qt::TextSingleLine,
                            fits ? text() : fontMetrics().elidedText(text(), cut_, width()));
}

IconView::IconView(int side, QIcon icon) : icon_(std::move(icon)) { setFixedSize(side, side); }

void IconView::setIcon(const QIcon& icon) {
    icon_ = icon;
    update();
}

void IconView::paintEvent(QPaintEvent*) {
    QPainter painter(this);
    icon_.paint(&painter, rect());
}

Switch::Switch(const QString& text) {
    setText(text);
    setCheckable(true);
    setFocusPolicy(Qt::TabFocus);
    setCursor(Qt::PointingHandCursor);
    setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Fixed);
}

Switch::Switch(QAction* action) : Switch(action->text()) {
    setChecked(action->isChecked());
    setEnabled(action->isEnabled());
    setToolTip(plainToolTip(action->toolTip()));
    connect(action, &QAction::enabledChanged, this, &QWidget::setEnabled);
    connect(action, &QAction::toggled, this, &Switch::setChecked);
    connect(this, &Switch::toggled, action, &QAction::setChecked);
}

QSize Switch::sizeHint() const {
    return {kSwitchTrack.width() + 14 + fontMetrics().horizontalAdvance(text()), fontMetrics().height() + 10};
}

void Switch::paintEvent(QPaintEvent*) {
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    const QRectF track(QPointF(2, (height() - kSwitchTrack.height()) / 2.0), kSwitchTrack);
    const double radius = track.height() / 2;
    painter.setPen(hasFocus() ? QPen(colorOf(ColorRole::kText), 1.5) : Qt::NoPen);
    painter.setBrush(colorOf(isChecked() ? ColorRole::kAccent : ColorRole::kStrongBorder));
    painter.drawRoundedRect(track, radius, radius);
    painter.setPen(Qt::NoPen);
    painter.setBrush(isChecked() ? colorOf(ColorRole::kOnAccent) : QColor(Qt::white));
    painter.drawEllipse(QPointF(isChecked() ? track.right() - radius : track.left() + radius, track.center().y()),
                        radius - 2, radius - 2);
    painter.setPen(colorOf(isEnabled() ? ColorRole::kText : ColorRole::kFaintText));
    painter.drawText(rect().adjusted(kSwitchTrack.width() + 10, 0, 0, 0), Qt::AlignVCenter, text());
}

}  // namespace henge
