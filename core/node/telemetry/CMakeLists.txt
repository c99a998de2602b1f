target_sources(core_node PRIVATE
    DatedFiles.cpp Emitter.cpp HttpEmitter.cpp LossWarning.cpp Monitors.cpp QueryDimensions.cpp RequestLog.cpp
    ServiceEmitter.cpp Telemetry.cpp)
