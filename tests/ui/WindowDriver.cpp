#include "tests/ui/WindowDriver.h"

#include <QAbstractButton>
#include <QApplication>
#include <QDropEvent>
#include <QLabel>
#include <QLineEdit>
#include <QMimeData>
#include <QSettings>

#include "ui/base/Wording.h"

namespace henge {

namespace {

template <class Widget, class Test>
Widget* waitForWidget(QWidget& window, Test isWanted) {
    Widget* found = nullptr;
    const auto search = [&] {
        const QWidget* dialog = QApplication::activeModalWidget();
        for (Widget* widget : (dialog ? dialog : &window)->findChildren<Widget*>()) {
            if (!found && widget->isVisible() && widget->isEnabled() && isWanted(*widget)) found = widget;
        }
        return found != nullptr;
    };
    return QTest::qWaitFor(search, 60'000) ? found : nullptr;
}

}  // namespace

WindowDriver::WindowDriver(const Path& nodeFolder) {
    QCoreApplication::setOrganizationName("henge");
    QSettings::setDefaultFormat(QSettings::IniFormat);
    QSettings::setPath(QSettings::IniFormat, QSettings::UserScope, toQt((folder() / "settings").string()));
    applyTheme(Theme::kLight);
    window_ = std::make_unique<MainWindow>(
        SourceOptions{{.folder = nodeFolder.empty() ? folder() / "node" : nodeFolder}, kSample, folder() / "sample"});
    window_->show();
    if (!QTest::qWaitForWindowActive(window_.get(), 60'000)) qFatal("The window did not open");
}

WindowDriver::~WindowDriver() {
    window_.reset();
    waitForWorkers();
}

QStringList WindowDriver::column(const QString& tableName, const QString& title) {
    const TableModel& model = table(tableName).rows();
    const auto column =
        static_cast<int>(std::ranges::find(model.columns(), title, &TableColumn::title) - model.columns().begin());
    QStringList texts;
    for (int row = 0; row < model.rowCount(); ++row) texts << model.index(row, column).data().toString();
    return texts;
}

bool WindowDriver::shows(const QString& text) const {
    // A widget that was just added to a layout is shown by a posted event.
    QCoreApplication::sendPostedEvents();
    return std::ranges::any_of(window_->findChildren<QLabel*>(), [&](const QLabel* label) {
        return label->isVisible() && label->text().remove(QChar(0x200B)).contains(text);
    });
}

bool WindowDriver::click(const QString& text) {
    auto* button = waitForWidget<QAbstractButton>(
        *window_, [&](const QAbstractButton& each) { return each.text() == text || each.accessibleName() == text; });
    if (button) QTest::mouseClick(button, Qt::LeftButton);
    return button != nullptr;
}

bool WindowDriver::fill(const QString& fieldName, const QString& text) {
    auto* field =
        waitForWidget<QLineEdit>(*window_, [&](const QLineEdit& each) { return each.accessibleName() == fieldName; });
    if (!field) return false;
    field->clear();
    QTest::keyClicks(field, text);
    return true;
}

void WindowDriver::clickCell(const QString& tableName, int row, int column, Qt::KeyboardModifiers modifiers) {
    DataTable& view = table(tableName);
    const QModelIndex index = view.rows().index(row, column);
    view.scrollTo(index);
    QTest::mouseClick(view.viewport(), Qt::LeftButton, modifiers, view.visualRect(index).topLeft() + QPoint(16, 10));
}

void WindowDriver::press(Qt::Key key, Qt::KeyboardModifiers modifiers) {
    // With no window manager, nothing gives the focus back when a dialog closes.
    window_->activateWindow();
    if (QTest::qWaitForWindowActive(window_.get(), 60'000)) QTest::keyClick(window_->windowHandle(), key, modifiers);
}

bool WindowDriver::dragIn(const Path& path) {
    QMimeData data;
    data.setUrls({QUrl::fromLocalFile(toQt(path.string()))});
    const QPoint middle = window_->rect().center();
    QDragEnterEvent enter(middle, Qt::CopyAction | Qt::MoveAction, &data, Qt::LeftButton, Qt::ShiftModifier);
    QDropEvent drop(middle, Qt::CopyAction | Qt::MoveAction, &data, Qt::LeftButton, Qt::ShiftModifier);
    QApplication::sendEvent(window_->windowHandle(), &enter);
    QApplication::sendEvent(window_->windowHandle(), &drop);
    return enter.isAccepted() && drop.isAccepted() && drop.dropAction() == Qt::CopyAction;
}

}  // namespace henge
