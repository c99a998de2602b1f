add_library(core_client STATIC 
    ClusterAddress.cpp ClusterRoute.cpp DirectoryClient.cpp
    DruidClient.cpp DruidOrders.cpp JsonListReader.cpp QuestionPaths.cpp SegmentRecords.cpp ZooKeeperRecords.cpp)
target_link_libraries(core_client PUBLIC core_model core_net)
