find_package(CURL 7.87 REQUIRED GLOBAL)
find_package(ZLIB REQUIRED GLOBAL)
find_library(ZOOKEEPER_LIBRARY zookeeper_mt REQUIRED)
pkg_check_modules(MICROHTTPD REQUIRED IMPORTED_TARGET GLOBAL libmicrohttpd>=0.9.73)

add_library(core_net STATIC
    AddressMap.cpp Gzip.cpp HostAndPort.cpp HttpClient.cpp HttpOrigin.cpp HttpServer.cpp
    NameLookup.cpp ZooKeeperCensus.cpp ZooKeeperEnsemble.cpp
    ZooKeeperLink.cpp ZooKeeperMirror.cpp ZooKeeperSession.cpp ZooKeeperWriter.cpp)
# THREADED selects the header's multi-threaded API.
target_compile_definitions(core_net PRIVATE THREADED)
target_link_libraries(core_net PUBLIC core_base
    PRIVATE CURL::libcurl PkgConfig::MICROHTTPD ZLIB::ZLIB "${ZOOKEEPER_LIBRARY}")
