add_executable(henge-node Main.cpp)
target_link_libraries(henge-node PRIVATE core_node)
