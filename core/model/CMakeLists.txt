add_library(core_model STATIC Name.cpp SegmentDescriptor.cpp SegmentId.cpp Timeline.cpp)
target_link_libraries(core_model PUBLIC core_base PRIVATE absl::node_hash_set)
