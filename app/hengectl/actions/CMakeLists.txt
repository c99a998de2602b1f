target_sources(hengectl PRIVATE ActionCommands.cpp)
