add_core_tests(demo SOURCES SampleDataTest.cpp LINK core_demo)
