target_sources(ui PRIVATE
    CodeEditor.cpp CodeHighlighter.cpp HistoryDialog.cpp QueryEditor.cpp QueryPage.cpp ReplicaView.cpp ResultChart.cpp
    ResultView.cpp ShownAnswer.cpp StarterQueries.cpp TimingTable.cpp)
