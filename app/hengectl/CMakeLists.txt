find_package(CLI11 REQUIRED)

add_executable(hengectl
    AuditCommand.cpp CacheCommands.cpp ClusterCommands.cpp ConnectionCommands.cpp
    DiagnosisCommands.cpp DiagnosisJson.cpp 
    LatencyCommand.cpp Options.cpp Output.cpp QueryCommand.cpp QueryOutput.cpp RecordCommand.cpp TextTable.cpp main.cpp)
target_link_libraries(hengectl PRIVATE core_diagnosis core_operations CLI11::CLI11)
add_subdirectory(actions)
add_subdirectory(forecast)
