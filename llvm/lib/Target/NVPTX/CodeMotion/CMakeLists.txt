ptxfold_component(CodeMotion
  BlockSizes.cpp
  Fusion.cpp
  GuardedRepeats.cpp
  SunkCode.cpp)
