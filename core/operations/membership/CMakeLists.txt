target_sources(core_operations PRIVATE JoinPlans.cpp LeavePlans.cpp LocalAddress.cpp LocalMember.cpp MembershipExecution.cpp)
