ptxfold_component(Loops
  LimitUnrolling.cpp
  LoopCounters.cpp
  StridedLoops.cpp)
