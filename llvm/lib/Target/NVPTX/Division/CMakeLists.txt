ptxfold_component(Division
  DivisionChains.cpp
  NarrowDivisions.cpp
  Reciprocals.cpp
  ShortDividends.cpp)
