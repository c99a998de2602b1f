add_core_tests(forecast
    SOURCES ForecastTest.cpp QueueReportTest.cpp RandomForecastTest.cpp Stage.cpp TypedRulesTest.cpp
    LINK core_diagnosis core_monitor)

add_core_tests(forecast_commands SOURCES ForecastCommandsTest.cpp LINK test_zookeeper)
target_compile_definitions(forecast_commands_tests PRIVATE HENGECTL="$<TARGET_FILE:hengectl>")
add_dependencies(forecast_commands_tests hengectl)

add_executable(forecast_speed ForecastSpeed.cpp Stage.cpp)
target_link_libraries(forecast_speed PRIVATE core_diagnosis core_monitor)
