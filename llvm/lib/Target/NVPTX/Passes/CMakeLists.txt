ptxfold_component(Passes
  LegacyPasses.cpp
  NewPasses.cpp
  PassContext.cpp
  PassTable.cpp
  Pipeline.cpp
  Plugin.cpp
  DEPENDS PTXFoldTables)
