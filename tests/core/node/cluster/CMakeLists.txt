add_core_tests(membership SOURCES MembershipSettingsTest.cpp MembershipTest.cpp ReachJudgeTest.cpp WithdrawalTest.cpp
    LINK core_node test_segments test_zookeeper)
