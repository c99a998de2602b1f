add_library(core_client STATIC DruidClient.cpp JsonListReader.cpp QuestionPaths.cpp ZooKeeperRecords.cpp)
target_link_libraries(core_client PUBLIC core_model core_net)
