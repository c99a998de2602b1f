target_sources(hengectl PRIVATE ForecastCommands.cpp ForecastOutput.cpp PreviewCommand.cpp QueuesCommand.cpp)
