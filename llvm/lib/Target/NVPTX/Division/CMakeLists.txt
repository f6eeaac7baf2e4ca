ptxfold_component(Division
  DivisionChains.cpp
  Reciprocals.cpp
  ShortDividends.cpp)
