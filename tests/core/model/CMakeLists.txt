add_core_tests(model SOURCES SegmentTableTest.cpp TimelineTest.cpp LINK core_model)
