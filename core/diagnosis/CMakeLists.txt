add_library(core_diagnosis STATIC
    Cause.cpp Findings.cpp Fleet.cpp Inquiry.cpp QueueOrder.cpp RuleChain.cpp SegmentState.cpp)
target_link_libraries(core_diagnosis PUBLIC core_model)
add_subdirectory(forecast)
