ptxfold_component(Workarounds
  ClusterOffsets.cpp
  EmptyPreheaders.cpp
  ExtendedHalves.cpp
  FallThrough.cpp
  LateConstants.cpp
  LongChains.cpp
  NegatedMinMax.cpp
  OpaqueAddresses.cpp
  OpaqueCopy.cpp
  PackedAddConstants.cpp
  PointerDifferences.cpp
  SignOfAbs.cpp
  SurfaceReads.cpp
  WindowCasts.cpp
  DEPENDS PTXFoldTables)
