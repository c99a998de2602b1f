target_sources(core_node PRIVATE Telemetry.cpp)
