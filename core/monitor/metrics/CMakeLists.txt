target_sources(core_monitor PRIVATE
    EmitterEvents.cpp EmitterReceiver.cpp JsonSkim.cpp LatencyArchive.cpp LatencyStore.cpp PrometheusReader.cpp
    PrometheusText.cpp RequestLineReader.cpp RequestLogFollower.cpp SlowestQueries.cpp TimeTally.cpp)
target_link_libraries(core_monitor PRIVATE absl::flat_hash_map absl::flat_hash_set ZLIB::ZLIB)
