ptxfold_component(Loops
  LoopCounters.cpp
  Unrolling.cpp)
