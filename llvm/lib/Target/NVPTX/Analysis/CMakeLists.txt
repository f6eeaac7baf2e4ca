ptxfold_component(Analysis
  Liveness.cpp
  LocalArrays.cpp
  Origin.cpp
  RangeFacts.cpp
  Uniformity.cpp)
