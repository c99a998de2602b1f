target_sources(core_diagnosis PRIVATE Coverage.cpp KeySort.cpp SegmentCsv.cpp SegmentFilter.cpp SegmentSearch.cpp)
target_link_libraries(core_diagnosis PRIVATE hwy::hwy_contrib)
