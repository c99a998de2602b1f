add_executable(henge main.cpp)
target_link_libraries(henge PRIVATE ui)
