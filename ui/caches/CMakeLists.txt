target_sources(ui PRIVATE AuditTable.cpp AuditView.cpp BudgetTables.cpp BudgetView.cpp)
