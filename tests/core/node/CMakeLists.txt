add_core_tests(node SOURCES EndpointsTest.cpp HistoricalNodeTest.cpp NodeSettingsTest.cpp PageCacheTest.cpp
    SegmentCacheTest.cpp LINK core_node test_segments)
add_subdirectory(query)
add_subdirectory(storage)
add_subdirectory(telemetry)
add_subdirectory(cluster)
