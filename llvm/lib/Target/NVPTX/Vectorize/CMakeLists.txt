ptxfold_component(Vectorize
  VectorizeAccesses.cpp
  WidenLoads.cpp)
