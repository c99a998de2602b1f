add_core_tests(client SOURCES DruidClientTest.cpp JsonListReaderTest.cpp ZooKeeperRecordsTest.cpp
    LINK core_client test_zookeeper)
