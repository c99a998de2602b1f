add_core_tests(history SOURCES HistoryTest.cpp LINK core_monitor)
