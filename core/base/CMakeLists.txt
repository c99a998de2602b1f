find_path(RAPIDJSON_INCLUDE_DIR rapidjson/reader.h REQUIRED)

add_library(core_base STATIC
    Csv.cpp EventLoop.cpp Files.cpp Folders.cpp Json.cpp JsonParser.cpp JsonWriter.cpp Log.cpp MappedFile.cpp Nearest.cpp
    NestedProperties.cpp Numbers.cpp Placeholders.cpp Platform.cpp Properties.cpp ReplaceFile.cpp
    Result.cpp SmileFormat.cpp
    SmileParser.cpp SmileWriter.cpp Text.cpp ThreadPool.cpp Time.cpp TimeZone.cpp TypedTime.cpp Units.cpp WorkMeter.cpp)
target_include_directories(core_base SYSTEM PRIVATE "${RAPIDJSON_INCLUDE_DIR}")
target_compile_definitions(core_base PRIVATE HENGE_VERSION="${PROJECT_VERSION}")
target_link_libraries(core_base PUBLIC project_options fmt::fmt tl::expected absl::strings absl::time Threads::Threads)
