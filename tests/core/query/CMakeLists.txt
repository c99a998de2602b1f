add_core_tests(query SOURCES EngineTest.cpp RecordedAnswersTest.cpp LINK core_node hwy::hwy test_segments)
target_compile_definitions(query_tests PRIVATE HENGE_CORPUS="${CMAKE_CURRENT_SOURCE_DIR}/corpus")
