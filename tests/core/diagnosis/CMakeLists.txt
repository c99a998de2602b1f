add_core_tests(diagnosis SOURCES FindingsTest.cpp LINK core_diagnosis)
add_subdirectory(forecast)
