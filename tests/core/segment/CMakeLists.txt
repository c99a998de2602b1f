add_core_tests(segment SOURCES HotBudgetTest.cpp RoaringTest.cpp SegmentTest.cpp LINK test_segments)
