ptxfold_component(Machine
  FinishSelection.cpp
  Frame.cpp
  InstrInfo.cpp
  RegisterInfo.cpp
  ScaledAdds.cpp
  DEPENDS PTXFoldTables)
