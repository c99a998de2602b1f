add_library(core_diagnosis STATIC
    AbsentServers.cpp Cause.cpp Chain.cpp CoordinatorCauses.cpp DataSourceView.cpp Doctor.cpp Explain.cpp
    FindingList.cpp Fleet.cpp GapCause.cpp Inquiry.cpp LoadCauses.cpp MissingCopies.cpp
    PlacementModel.cpp QueueOrder.cpp Report.cpp RoutingCauses.cpp RuleCauses.cpp RuleChain.cpp SegmentFindings.cpp
    SegmentState.cpp SegmentWalk.cpp Sentences.cpp ServerFindings.cpp Standalone.cpp Standing.cpp TierCauses.cpp VersionMap.cpp)
target_link_libraries(core_diagnosis PUBLIC core_model absl::flat_hash_map)
add_subdirectory(forecast)
add_subdirectory(search)
