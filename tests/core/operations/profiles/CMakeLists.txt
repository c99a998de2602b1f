add_core_tests(connecting
    SOURCES ClusterRouteTest.cpp ProfileStoreTest.cpp UrlConnectionTest.cpp
    LINK core_monitor core_operations test_zookeeper)
