target_sources(ui PRIVATE
    LatencyCharts.cpp LatencyHub.cpp LatencySourcesDialog.cpp LatencyTables.cpp ProbeView.cpp TrafficView.cpp)
