add_core_tests(forecast
    SOURCES ForecastTest.cpp QueueReportTest.cpp RandomForecastTest.cpp Stage.cpp TypedRulesTest.cpp
    LINK core_diagnosis core_monitor)

add_executable(forecast_speed ForecastSpeed.cpp Stage.cpp)
target_link_libraries(forecast_speed PRIVATE core_diagnosis core_monitor)
