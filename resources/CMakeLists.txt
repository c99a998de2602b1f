add_library(resources STATIC henge.qrc)
set_target_properties(resources PROPERTIES AUTORCC ON)
target_link_libraries(resources PRIVATE Qt6::Core)
