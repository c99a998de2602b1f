find_package(QCustomPlotQt6 REQUIRED)

add_library(ui STATIC
    base/Commands.cpp
    base/Job.cpp
    base/Page.cpp
    base/ShownZone.cpp
    base/Sources.cpp
    base/SubjectMenu.cpp
    base/Watch.cpp
    base/Wording.cpp
    caches/CachesPage.cpp
    caches/LimitDialog.cpp
    caches/PageCacheStatus.cpp
    caches/PageCacheTables.cpp
    caches/PageCacheView.cpp
    charts/Chart.cpp
    latency/LatencyPage.cpp
    models/Cell.cpp
    models/ClusterCells.cpp
    models/Rows.cpp
    models/TableModel.cpp
    overview/Checkup.cpp
    overview/FindingRow.cpp
    overview/HealthCard.cpp
    overview/OverviewPage.cpp
    overview/VolumeChart.cpp
    overview/Welcome.cpp
    segments/CoverageView.cpp
    segments/SegmentGroups.cpp
    segments/SegmentRows.cpp
    segments/SegmentsPage.cpp
    servers/ServerMap.cpp
    servers/ServersPage.cpp
    theme/Theme.cpp
    widgets/ActivityTable.cpp
    widgets/Banner.cpp
    widgets/Card.cpp
    widgets/CellDelegate.cpp
    widgets/Controls.cpp
    widgets/DataTable.cpp
    widgets/EmptyState.cpp
    widgets/FlowLayout.cpp
    widgets/FormDialog.cpp
    widgets/TableHeader.cpp
    widgets/TimeTicks.cpp
    window/BannerStack.cpp
    window/CommandPalette.cpp
    window/DetailsPanel.cpp
    window/Dialogs.cpp
    window/MainWindow.cpp
    window/SavedLayout.cpp
    window/Screenshot.cpp
    window/Sidebar.cpp
    window/StatusLine.cpp)
set_target_properties(ui PROPERTIES AUTOMOC ON)
target_link_libraries(ui
    PUBLIC core_demo core_diagnosis core_operations Qt6::Widgets
    PRIVATE resources Qt6::Svg Qt6::PrintSupport QCustomPlotQt6::QCustomPlotQt6)

add_subdirectory(actions)
add_subdirectory(caches)
add_subdirectory(connect)
add_subdirectory(explain)
add_subdirectory(latency)
add_subdirectory(membership)
add_subdirectory(query)
add_subdirectory(queues)
add_subdirectory(rules)
add_subdirectory(zookeeper)
add_subdirectory(events)
