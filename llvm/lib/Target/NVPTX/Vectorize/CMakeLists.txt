ptxfold_component(Vectorize
  AlignArrays.cpp
  FieldLoads.cpp
  SplitVectors.cpp
  VectorizeAccesses.cpp
  WidenLoads.cpp)
