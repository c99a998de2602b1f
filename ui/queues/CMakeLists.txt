target_sources(ui PRIVATE QueuesPage.cpp)
