add_library(core_monitor STATIC SegmentLedger.cpp SnapshotBuilder.cpp SnapshotStore.cpp)
target_link_libraries(core_monitor PUBLIC core_model absl::btree)
