pkg_check_modules(LIBZIP REQUIRED IMPORTED_TARGET GLOBAL libzip)

target_sources(core_node PRIVATE DeepStorage.cpp LocalStorage.cpp)
target_link_libraries(core_node PRIVATE PkgConfig::LIBZIP)
