target_sources(core_operations PRIVATE JournalSearch.cpp Recorder.cpp Replay.cpp Survey.cpp)
