target_sources(ui PRIVATE ActionCenter.cpp)
