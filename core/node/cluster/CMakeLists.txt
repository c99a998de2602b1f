target_sources(core_node PRIVATE
    Attendance.cpp CoordinatorCalls.cpp CoordinatorWatch.cpp Membership.cpp MembershipSettings.cpp Peers.cpp
    QueuedOrders.cpp ReachJudge.cpp SegmentAnnouncer.cpp ServerAnnouncer.cpp)
