target_sources(core_node PRIVATE
    QueryEndpoint.cpp QueryRunner.cpp QueryService.cpp QuerySettings.cpp RunningQueries.cpp)
