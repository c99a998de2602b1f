add_core_tests(node_query SOURCES CapturedQueriesTest.cpp QueryEndpointTest.cpp LINK core_node test_segments)
target_compile_definitions(node_query_tests PRIVATE HENGE_CAPTURES="${CMAKE_CURRENT_SOURCE_DIR}/captures")
