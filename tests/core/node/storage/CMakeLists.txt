add_core_tests(storage SOURCES AwsIdentityTest.cpp FakeS3.cpp FaultyLink.cpp LocalStorageTest.cpp S3SettingsTest.cpp S3Test.cpp
    LINK core_node test_segments PkgConfig::LIBZIP)
