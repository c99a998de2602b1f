add_core_tests(telemetry SOURCES DatedFilesTest.cpp HttpEmitterTest.cpp TelemetryTest.cpp
    LINK core_node test_segments test_zookeeper)
