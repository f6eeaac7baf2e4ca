ptxfold_component(MCTargetDesc
  ASCIIStream.cpp
  InstPrinter.cpp
  MCTargetDesc.cpp
  TargetStreamer.cpp
  DEPENDS PTXFoldTables)
