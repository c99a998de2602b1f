find_program(JAVA_PROGRAM java REQUIRED)
find_file(ZOOKEEPER_JAR zookeeper.jar PATH_SUFFIXES share/java PATHS /usr REQUIRED)
find_file(SLF4J_JAR slf4j-simple.jar PATH_SUFFIXES share/java PATHS /usr REQUIRED)

add_library(test_zookeeper STATIC FakeDruid.cpp ObedientCluster.cpp ZooKeeperServer.cpp)
target_compile_definitions(test_zookeeper PRIVATE THREADED
    HENGE_JAVA="${JAVA_PROGRAM}" HENGE_ZOOKEEPER_CLASS_PATH="${ZOOKEEPER_JAR}:${SLF4J_JAR}")
target_link_libraries(test_zookeeper PUBLIC core_model core_net PRIVATE  "${ZOOKEEPER_LIBRARY}")

add_library(test_segments STATIC Segments.cpp)
target_link_libraries(test_segments PUBLIC core_model core_segment)
