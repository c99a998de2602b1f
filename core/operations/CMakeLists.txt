add_library(core_operations STATIC
    ClusterConnection.cpp
    Connection.cpp
    EmbeddedConnection.cpp
    QueryFiles.cpp
    QueryLog.cpp
    ResultTable.cpp)
target_link_libraries(core_operations PUBLIC core_model PRIVATE core_monitor core_node)
