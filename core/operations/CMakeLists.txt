add_library(core_operations STATIC
    ClusterConnection.cpp
    Connection.cpp
    EmbeddedConnection.cpp
    EmbeddedSettings.cpp
    EvidenceCache.cpp
    Explaining.cpp
    Gathering.cpp
    Investigation.cpp
    LoadProbe.cpp
    PageCacheUse.cpp
    QueryFiles.cpp
    QueryLog.cpp
    ResultTable.cpp
    UnusedSegments.cpp)
target_link_libraries(core_operations PUBLIC core_diagnosis PRIVATE core_monitor core_node ZLIB::ZLIB)
add_subdirectory(actions)
add_subdirectory(audit)
add_subdirectory(membership)
add_subdirectory(profiles)
add_subdirectory(zookeeper)
add_subdirectory(history)
add_subdirectory(metrics)
add_subdirectory(workbench)
