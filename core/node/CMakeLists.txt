pkg_check_modules(LIBZIP REQUIRED IMPORTED_TARGET libzip)

add_library(core_node STATIC
    CachedSegment.cpp Endpoints.cpp HistoricalNode.cpp LoadQueue.cpp LocalStorage.cpp NodeSettings.cpp QueryRunner.cpp
    SegmentCache.cpp SegmentFinder.cpp ServedSegments.cpp)
target_link_libraries(core_node PUBLIC core_net core_query PRIVATE PkgConfig::LIBZIP)
