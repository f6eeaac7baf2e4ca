ptxfold_component(Calls
  FunctionPairs.cpp
  Inlining.cpp
  MathCalls.cpp)
