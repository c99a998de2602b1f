target_sources(core_operations PRIVATE BufferLimit.cpp ZnodeMeaning.cpp ZnodePayload.cpp ZnodeView.cpp ZooKeeperBrowser.cpp)
