target_sources(ui PRIVATE QueueTables.cpp QueuesPage.cpp)
