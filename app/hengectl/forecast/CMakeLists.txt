target_sources(hengectl PRIVATE ForecastCommands.cpp)
