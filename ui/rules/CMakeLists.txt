target_sources(ui PRIVATE
    CopiesButton.cpp ForecastView.cpp Outlook.cpp RuleEditor.cpp RuleRow.cpp RulesPage.cpp TimelineView.cpp
    WhatIfBar.cpp)
