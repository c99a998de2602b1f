add_core_tests(base
    SOURCES FilesTest.cpp JsonTest.cpp NumbersTest.cpp PropertiesTest.cpp SmileTest.cpp ThreadsTest.cpp
        TimeTest.cpp TypedTimeTest.cpp
    LINK test_segments)
