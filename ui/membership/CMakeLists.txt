target_sources(ui PRIVATE JoinForm.cpp MembershipViews.cpp)
