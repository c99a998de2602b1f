target_sources(ui PRIVATE EventViews.cpp EventsPage.cpp RecordingDialogs.cpp Scrubber.cpp)
