target_sources(ui PRIVATE ActionCenter.cpp ActionDialog.cpp ActionForm.cpp DrainPanel.cpp LogDialog.cpp)
