target_sources(core_operations PRIVATE ConnectionTrial.cpp ProfileStore.cpp)
