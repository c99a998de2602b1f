add_core_tests(hengectl SOURCES DiagnosisCommandsTest.cpp HengectlTest.cpp LINK core_demo core_operations test_zookeeper)
target_compile_definitions(hengectl_tests PRIVATE HENGECTL="$<TARGET_FILE:hengectl>")
add_dependencies(hengectl_tests hengectl)
add_subdirectory(forecast)

add_core_tests(hengectl_audit SOURCES AuditCommandTest.cpp LINK test_segments test_zookeeper)
target_compile_definitions(hengectl_audit_tests PRIVATE HENGECTL="$<TARGET_FILE:hengectl>")
add_dependencies(hengectl_audit_tests hengectl)
