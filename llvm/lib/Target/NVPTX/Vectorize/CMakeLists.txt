ptxfold_component(Vectorize
  AlignArrays.cpp
  SplitVectors.cpp
  VectorizeAccesses.cpp
  WidenLoads.cpp)
