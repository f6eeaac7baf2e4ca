ptxfold_component(Machine
  DataFlow.cpp
  FoldImmediates.cpp
  Frame.cpp
  InstrInfo.cpp
  PointerStarts.cpp
  RegisterInfo.cpp
  ScaledAdds.cpp
  SignOperations.cpp
  SumAddresses.cpp
  DEPENDS PTXFoldTables)
