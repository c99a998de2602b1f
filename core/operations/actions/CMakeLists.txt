target_sources(core_operations PRIVATE
    ActionLog.cpp
    ActionPath.cpp
    Change.cpp
    ConfigPlans.cpp
    CoordinatorExecution.cpp
    CopyExecution.cpp
    CopyPlans.cpp
    DrainWatch.cpp
    EmbeddedPlans.cpp
    KillPolicy.cpp
    LastCopies.cpp
    MarkPlans.cpp
    Planning.cpp
    Resolution.cpp
    RulePlans.cpp
    SameRules.cpp
    Visibility.cpp)
