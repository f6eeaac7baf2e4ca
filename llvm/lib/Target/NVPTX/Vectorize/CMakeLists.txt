ptxfold_component(Vectorize
  AlignArrays.cpp
  VectorizeAccesses.cpp
  WidenLoads.cpp)
