add_executable(henge-node main.cpp)
target_link_libraries(henge-node PRIVATE core_node)
