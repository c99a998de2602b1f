#pragma once

#include <QAction>

#include "core/model/Action.h"
#include "ui/base/Subject.h"

namespace henge {

enum class PageCacheChange : uint8_t;

/// What any page can ask for. Whoever can do it connects to it, so pages know neither the window nor each other.
class Commands final : public QObject {
    Q_OBJECT

public:
    Commands();

    /// `iconName` goes into the action's data, so that a button can choose its colour.
    QAction* add(const QString& text, const QString& iconName = {});

    QAction* loadSample = add("Load sample data", "sample");
    QAction* loadFiles = add("Load files…", "file");
    QAction* loadFolder = add("Load a folder…", "folder");
    QAction* connectToCluster = add("Connect to a cluster…", "plus");
    QAction* changeAddress = add("Change the address…");
    QAction* reopenEmbedded = add("Try again", "retry");
    QAction* showEmbedded = add("Show the embedded node", "node");
    QAction* showCluster = add("Show the cluster", "cluster");
    QAction* showClusterRules = add("Show the rules", "rules");
    QAction* disconnectCluster = add("Disconnect", "close");
    QAction* joinCluster = add("Join the cluster…", "node");
    QAction* rejoinCluster = add("Try to join again…", "retry");
    QAction* leaveCluster = add("Leave the cluster…");
    QAction* goTo = add("Go to… (Ctrl+K)", "search");
    QAction* writeQuery = add("Write a query", "query");
    /// Checkable.
    QAction* repeatQuery = add("Repeat every second");
    /// Checkable. Until it is checked, a cluster is only read.
    QAction* allowChanges = add("Allow changes");
    QAction* showActionLog = add("Action log", "log");
    /// Both are checkable.
    QAction* showLocalTime = add("Switch between UTC and local time", "waiting");
    QAction* darkTheme = add("Dark theme");
    QAction* resetLayout = add("Reset the layout", "retry");
    QAction* openRecording = add("Open a recording…", "events");

signals:
    void pageWanted(const QString& name);
    void detailsWanted(const henge::Subject& subject);
    void segmentsWanted(const QString& filter);
    /// Exactly its segments, where a filter would match parts of other names.
    void dataSourceWanted(henge::Name dataSource);
    void queryWanted(const QString& text, henge::Name server);

    /// Only names the wish: nothing changes before the user has seen the plan.
    void actionWanted(const henge::Action& action);
    /// A probe repeats the Coordinator's load order.
    void explanationWanted(const henge::SegmentId& segment, bool isProbe);
    /// For all the time that its segments span.
    void rangeExplanationWanted(henge::Name dataSource);
    /// With an empty name, the rules of no particular datasource.
    void rulesWanted(henge::Name dataSource);
    void lossPreviewWanted(const std::vector<henge::Name>& servers);

    /// Before what would end this machine's membership. `then` runs at once if there is none, and otherwise only if
    /// the user leaves. `purpose` finishes the button's "Leave and …".
    void leaveWanted(const QString& purpose, const std::function<void()>& then);

    /// For segments on this machine. It needs no plan, since it changes only what is in RAM.
    void pageCacheChangeWanted(henge::PageCacheChange change, const std::vector<henge::SegmentId>& segments);
    void pageCacheChanged();
};

}  // namespace henge
