target_sources(hengectl PRIVATE ActionCommands.cpp ActionRun.cpp CommandText.cpp LogCommand.cpp)
