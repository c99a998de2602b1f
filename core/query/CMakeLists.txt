pkg_check_modules(PCRE2 REQUIRED IMPORTED_TARGET libpcre2-8)
pkg_check_modules(UTF8PROC REQUIRED IMPORTED_TARGET libutf8proc)

add_library(core_query STATIC
    Granularity.cpp Query.cpp StringOrder.cpp TypeNames.cpp Value.cpp VirtualColumns.cpp
    aggregate/Aggregator.cpp aggregate/Arithmetic.cpp aggregate/Count.cpp aggregate/Filtered.cpp
    aggregate/FirstLast.cpp aggregate/Mean.cpp aggregate/PostAggregator.cpp
    filter/ColumnFilter.cpp filter/Filter.cpp filter/Like.cpp filter/Logic.cpp filter/Range.cpp filter/Regex.cpp
    filter/Search.cpp filter/Set.cpp
    group/Dimension.cpp group/GroupScan.cpp group/GroupTable.cpp group/PartialResult.cpp group/ResultRows.cpp
    kernels/Kernels.cpp
    metadata/AnalysisMerge.cpp metadata/SegmentAnalysis.cpp
    read/BlockReader.cpp read/TimeIndex.cpp
    search/SegmentSearch.cpp
    types/BySegment.cpp types/DataSourceMetadata.cpp types/GroupBy.cpp types/Having.cpp types/Scan.cpp
    types/ScanWriter.cpp types/Search.cpp types/SegmentMetadata.cpp types/TimeBoundary.cpp types/Timeseries.cpp
    types/TopN.cpp)
set_source_files_properties(kernels/Kernels.cpp PROPERTIES COMPILE_OPTIONS "${HENGE_KERNEL_OPTIONS}")
target_link_libraries(core_query
    PUBLIC core_model core_segment
    PRIVATE absl::flat_hash_map hwy::hwy PkgConfig::PCRE2 PkgConfig::UTF8PROC)
