add_library(core_diagnosis STATIC Findings.cpp SegmentState.cpp)
target_link_libraries(core_diagnosis PUBLIC core_model)
