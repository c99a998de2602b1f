pkg_check_modules(LZ4 REQUIRED IMPORTED_TARGET liblz4)

add_library(core_segment STATIC
    Column.cpp ColumnDescriptor.cpp ColumnProfile.cpp HotBudget.cpp Indexed.cpp Packing.cpp Roaring.cpp SegmentReader.cpp SegmentWriter.cpp Sequence.cpp
    Smoosh.cpp StoredValues.cpp)
set_source_files_properties(Packing.cpp PROPERTIES COMPILE_OPTIONS "${HENGE_KERNEL_OPTIONS}")
target_link_libraries(core_segment PUBLIC core_base PRIVATE hwy::hwy PkgConfig::LZ4)
