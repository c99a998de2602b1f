pkg_check_modules(LIBDEFLATE REQUIRED IMPORTED_TARGET GLOBAL libdeflate)
pkg_check_modules(LIBZIP REQUIRED IMPORTED_TARGET GLOBAL libzip)

target_sources(core_node PRIVATE
    AwsIdentity.cpp AwsProfile.cpp AwsServices.cpp DeepStorage.cpp LocalStorage.cpp ResumableDownload.cpp S3Client.cpp
    S3Refusal.cpp S3Settings.cpp WatchedHttp.cpp Xml.cpp ZipArchive.cpp)
target_link_libraries(core_node PRIVATE PkgConfig::LIBDEFLATE PkgConfig::LIBZIP)
