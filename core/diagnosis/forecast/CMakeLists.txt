target_sources(core_diagnosis PRIVATE
    Forecast.cpp Losses.cpp QueueReport.cpp RuleReview.cpp RuleTimeline.cpp Rulings.cpp Scenario.cpp Settlement.cpp
    TypedRules.cpp TypedScenario.cpp)
