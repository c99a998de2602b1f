add_library(core_operations STATIC
    ClusterConnection.cpp
    Connection.cpp
    EmbeddedConnection.cpp
    EvidenceCache.cpp
    Explaining.cpp
    Gathering.cpp
    Investigation.cpp
    LoadProbe.cpp
    QueryFiles.cpp
    QueryLog.cpp
    ResultTable.cpp)
target_link_libraries(core_operations PUBLIC core_diagnosis PRIVATE core_monitor core_node)
add_subdirectory(actions)
