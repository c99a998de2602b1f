add_subdirectory(forecast)

add_library(test_scripted_cluster STATIC ScriptedCluster.cpp)
target_link_libraries(test_scripted_cluster PUBLIC core_diagnosis core_monitor)
add_core_tests(explain SOURCES DoctorTest.cpp ExplainTest.cpp LINK test_scripted_cluster)
add_core_tests(search SOURCES SegmentSearchTest.cpp LINK core_diagnosis)
