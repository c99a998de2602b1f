add_library(core_model STATIC
    ClusterSnapshot.cpp Coordination.cpp Name.cpp Rule.cpp SegmentDescriptor.cpp SegmentFlow.cpp SegmentId.cpp SegmentTable.cpp
    SegmentTableEditor.cpp Server.cpp Timeline.cpp)
target_link_libraries(core_model PUBLIC core_base PRIVATE absl::node_hash_set)
