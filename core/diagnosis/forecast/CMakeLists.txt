target_sources(core_diagnosis PRIVATE
    Forecast.cpp Losses.cpp RuleReview.cpp RuleTimeline.cpp Rulings.cpp Scenario.cpp Settlement.cpp Spelling.cpp
    TypedRules.cpp)
