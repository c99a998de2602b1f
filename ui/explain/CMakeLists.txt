target_sources(ui PRIVATE
    CauseView.cpp
    ChainView.cpp
    ExplainForm.cpp
    ExplainPage.cpp
    Headline.cpp
    RangeReport.cpp
    SegmentList.cpp
    SegmentReport.cpp
    Starters.cpp
    Strip.cpp)
