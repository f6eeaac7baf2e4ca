ptxfold_component(Workarounds
  ClusterOffsets.cpp
  ExtendedHalves.cpp
  LateConstants.cpp
  LongChains.cpp
  NegatedMinMax.cpp
  OpaqueAddresses.cpp
  OpaqueCopy.cpp
  PackedAddConstants.cpp
  PointerDifferences.cpp
  SignOfAbs.cpp
  DEPENDS PTXFoldTables)
