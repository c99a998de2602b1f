#pragma once

#include <QTest>

#include "core/base/Files.h"
#include "ui/widgets/DataTable.h"
#include "ui/window/MainWindow.h"

/// As QTRY_VERIFY and QTRY_COMPARE, with patience enough for a loaded machine.
#define WAIT_FOR(condition) QTRY_VERIFY_WITH_TIMEOUT(condition, 60'000)
#define WAIT_EQUAL(actual, expected) QTRY_COMPARE_WITH_TIMEOUT(actual, expected, 60'000)

namespace henge {

/// A window with its own folders and settings, worked as a user works it: by what is on the screen.
class WindowDriver {
public:
    /// Three days of two tables.
    static inline const SampleOptions kSample{.until = parseTime("2024-03-04"), .numDays = 3, .numRowsPerDay = 2000};

    /// The embedded node lives in `nodeFolder`, if one is given.
    explicit WindowDriver(const Path& nodeFolder = {});
    ~WindowDriver();

    MainWindow& window() { return *window_; }
    const Path& folder() const { return folder_.path(); }

    template <class Widget>
    Widget& find(const QString& name) {
        auto* widget = window_->findChild<Widget*>(name);
        if (!widget) qFatal("There is no widget %s", qPrintable(name));
        return *widget;
    }

    DataTable& table(const QString& name) { return find<DataTable>(name); }
    int numRows(const QString& tableName) { return table(tableName).rows().rowCount(); }
    /// A column's cells, from the top.
    QStringList column(const QString& tableName, const QString& title);

    /// Whether a visible label holds this text.
    bool shows(const QString& text) const;

    /// These wait for an enabled button with that text or name, in the open dialog if there is one. False if none
    /// comes.
    [[nodiscard]] bool click(const QString& text);
    [[nodiscard]] bool fill(const QString& fieldName, const QString& text);

    void clickCell(const QString& tableName, int row, int column, Qt::KeyboardModifiers modifiers = {});
    /// To whatever has the focus.
    void press(Qt::Key key, Qt::KeyboardModifiers modifiers = {});
    /// Whether the window took the files.
    [[nodiscard]] bool dragIn(const Path& path);

private:
    TemporaryFolder folder_;
    std::unique_ptr<MainWindow> window_;
};

}  // namespace henge
