add_core_tests(operations
    SOURCES ClusterConnectionTest.cpp EmbeddedConnectionTest.cpp EmbeddedSettingsTest.cpp PageCacheUseTest.cpp ResultTableTest.cpp
    LINK core_node core_operations test_segments test_zookeeper)
add_subdirectory(actions)
add_subdirectory(membership)
add_subdirectory(profiles)
add_subdirectory(zookeeper)

add_core_tests(hengectl_cache SOURCES HengectlCacheTest.cpp LINK test_segments test_zookeeper)
target_compile_definitions(hengectl_cache_tests PRIVATE HENGECTL="$<TARGET_FILE:hengectl>")
add_dependencies(hengectl_cache_tests hengectl)
add_subdirectory(history)
add_subdirectory(workbench)
