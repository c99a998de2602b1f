add_library(core_node STATIC
    CacheIndex.cpp CacheLayout.cpp CacheSpace.cpp CachedSegment.cpp Endpoints.cpp HistoricalNode.cpp LoadQueue.cpp NodeSettings.cpp PageCache.cpp
    PollLog.cpp SegmentCache.cpp SegmentEndpoints.cpp SegmentFinder.cpp ServedSegments.cpp StatusEndpoints.cpp
    UnsupportedSettings.cpp)
target_link_libraries(core_node PUBLIC core_net core_query)

add_subdirectory(cluster)
add_subdirectory(query)
add_subdirectory(storage)
add_subdirectory(telemetry)
