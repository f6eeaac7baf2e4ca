ptxfold_component(Arithmetic
  Combines.cpp
  ConstantChoices.cpp
  DivisionChains.cpp
  NarrowDivisions.cpp
  Reciprocals.cpp
  ShortDividends.cpp)
