add_core_tests(actions
    SOURCES ActionLogTest.cpp CoordinatorActionsTest.cpp SegmentActionsTest.cpp
    LINK core_node core_operations test_segments test_zookeeper)

add_core_tests(hengectl_actions SOURCES HengectlActionsTest.cpp LINK core_operations test_segments test_zookeeper)
target_compile_definitions(hengectl_actions_tests PRIVATE HENGECTL="$<TARGET_FILE:hengectl>")
add_dependencies(hengectl_actions_tests hengectl)
