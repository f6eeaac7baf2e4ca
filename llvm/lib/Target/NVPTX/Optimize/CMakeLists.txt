ptxfold_component(Optimize
  BitCounts.cpp
  Borrowers.cpp
  FieldLoads.cpp
  LoadLoops.cpp
  MathCalls.cpp
  SignedIndices.cpp
  VideoInstructions.cpp)
