target_sources(ui PRIVATE ZnodeCard.cpp ZnodeRows.cpp ZnodeTree.cpp ZooKeeperPage.cpp)
