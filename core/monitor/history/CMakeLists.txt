find_package(SQLite3 3.33 REQUIRED)

target_sources(core_monitor PRIVATE
    HistoryCodec.cpp HistoryFile.cpp HistoryReader.cpp HistoryWriter.cpp Journal.cpp RecordedEvidence.cpp Redaction.cpp
    SnapshotDelta.cpp)
target_link_libraries(core_monitor PRIVATE SQLite::SQLite3 absl::flat_hash_map)
