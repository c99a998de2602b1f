add_core_tests(node SOURCES EndpointsTest.cpp HistoricalNodeTest.cpp LINK core_node test_segments)
