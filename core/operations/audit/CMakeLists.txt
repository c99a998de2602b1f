target_sources(core_operations PRIVATE AuditFinding.cpp CacheAudit.cpp CacheWalk.cpp MemoryBudget.cpp)
