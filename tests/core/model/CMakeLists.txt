add_core_tests(model SOURCES SegmentTableTest.cpp LINK core_model)
