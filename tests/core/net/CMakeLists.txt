add_core_tests(net SOURCES HttpTest.cpp ZooKeeperTest.cpp LINK test_zookeeper)
