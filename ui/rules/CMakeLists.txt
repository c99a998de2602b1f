target_sources(ui PRIVATE RulesPage.cpp)
