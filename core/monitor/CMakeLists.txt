add_library(core_monitor STATIC
    ClusterWatcher.cpp CoordinatorPoller.cpp
    InventoryFollower.cpp QueueFollower.cpp QueueLedger.cpp SegmentLedger.cpp ServerDirectory.cpp
    SnapshotBuilder.cpp SnapshotStore.cpp UsedSegmentsFollower.cpp)
target_link_libraries(core_monitor PUBLIC core_client absl::btree)
add_subdirectory(history)
add_subdirectory(metrics)
