add_core_tests(joining SOURCES JoiningTest.cpp LINK core_node core_operations test_segments test_zookeeper)
