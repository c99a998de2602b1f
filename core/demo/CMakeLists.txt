add_library(core_demo STATIC SampleData.cpp ShopTraffic.cpp)
target_link_libraries(core_demo PUBLIC core_model PRIVATE core_node)
