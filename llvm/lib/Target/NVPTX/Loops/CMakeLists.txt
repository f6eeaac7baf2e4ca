ptxfold_component(Loops
  ExposeTripCounts.cpp
  LimitUnrolling.cpp
  LoopCounters.cpp
  StridedLoops.cpp)
