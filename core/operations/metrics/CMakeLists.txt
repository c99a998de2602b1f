target_sources(core_operations PRIVATE LatencyCollector.cpp LatencySource.cpp LatencyWords.cpp)
