add_core_tests(replay SOURCES ReplayTest.cpp LINK core_operations test_zookeeper)
target_compile_definitions(replay_tests PRIVATE HENGECTL="$<TARGET_FILE:hengectl>")
add_dependencies(replay_tests hengectl)
