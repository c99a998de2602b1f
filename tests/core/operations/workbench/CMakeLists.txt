add_core_tests(workbench
    SOURCES QueryHistoryTest.cpp ReplicaComparisonTest.cpp ResultCsvTest.cpp TypedQueryTest.cpp
    LINK core_operations test_zookeeper)
