ptxfold_component(MCTargetDesc
  InstPrinter.cpp
  MCTargetDesc.cpp
  TargetStreamer.cpp
  DEPENDS PTXFoldTables)
