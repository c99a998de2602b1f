pkg_check_modules(MICROHTTPD REQUIRED IMPORTED_TARGET GLOBAL libmicrohttpd>=0.9.73)

add_library(core_net STATIC HttpServer.cpp)
target_link_libraries(core_net PUBLIC core_base PRIVATE PkgConfig::MICROHTTPD)
