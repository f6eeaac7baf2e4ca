ptxfold_component(Workarounds
  ClusterOffsets.cpp
  ExtendedHalves.cpp
  LateConstants.cpp
  NegatedMinMax.cpp
  OpaqueAddresses.cpp
  OpaqueCopy.cpp
  PackedAddConstants.cpp
  SignOfAbs.cpp
  DEPENDS PTXFoldTables)
