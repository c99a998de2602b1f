target_sources(hengectl PRIVATE ForecastCommands.cpp QueuesCommand.cpp)
