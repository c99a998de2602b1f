add_core_tests(operations
    SOURCES ClusterConnectionTest.cpp EmbeddedConnectionTest.cpp ResultTableTest.cpp
    LINK core_node core_operations test_segments test_zookeeper)
add_subdirectory(actions)
