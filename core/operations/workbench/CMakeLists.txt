target_sources(core_operations PRIVATE
    QueryHistory.cpp ReplicaComparison.cpp ResultCsv.cpp TableDifference.cpp TypedQuery.cpp)
target_link_libraries(core_operations PRIVATE core_query)
