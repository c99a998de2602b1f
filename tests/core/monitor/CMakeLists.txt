add_core_tests(monitor SOURCES ClusterWatcherTest.cpp SnapshotBuilderTest.cpp LINK core_monitor test_zookeeper)
add_subdirectory(history)
add_subdirectory(metrics)
