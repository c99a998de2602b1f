target_sources(hengectl PRIVATE ActionCommands.cpp CommandText.cpp)
