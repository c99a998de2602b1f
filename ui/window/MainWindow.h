#pragma once

#include <QMainWindow>

#include "ui/base/Commands.h"
#include "ui/base/Sources.h"

class QLabel;
class QStackedWidget;

namespace henge {

class ActionCenter;
class BannerStack;
class DetailsPanel;
class ExplainPage;
class Page;
class Sidebar;
class StatusLine;
struct TypedQuestion;

/// Hosts the pages, and wires the commands to what carries them out.
class MainWindow final : public QMainWindow {
public:
    static constexpr QSize kLeastSize{1000, 640};

    /// It opens no source; the caller shows the embedded node or connects to a cluster.
    explicit MainWindow(SourceOptions options);
    ~MainWindow() override;

    static QStringList pageNames();

    Sources& sources() { return sources_; }
    Commands& commands() { return commands_; }
    void showPage(const QString& name);
    Page& currentPage() const;
    /// Goes to the Explain page, which answers once the source has been read.
    void explain(const TypedQuestion& question);

    /// Brings all that is visible up to date. A timer calls it ten times a second.
    void poll();

    /// Takes the layout and the time zones from the settings, and saves them there on closing.
    void keepLayoutInSettings();

protected:
    void timerEvent(QTimerEvent* event) override;
    void closeEvent(QCloseEvent* event) override;
    /// One menu serves every table whose rows are segments or servers.
    void contextMenuEvent(QContextMenuEvent* event) override;
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dragLeaveEvent(QDragLeaveEvent* event) override;
    void dropEvent(QDropEvent* event) override;

private:
    void connectPreferences();
    void connectCommands();

    Sources sources_;
    Commands commands_;
    QStackedWidget* pages_;
    ExplainPage* explain_;
    Sidebar* sidebar_;
    BannerStack* banners_;
    DetailsPanel* details_;
    ActionCenter* actions_;
    StatusLine* status_;
    QLabel* dropHint_;
    bool keepsLayout_ = false;
};

}  // namespace henge
