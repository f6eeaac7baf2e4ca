ptxfold_component(Twins
  Body.cpp
  Interleave.cpp
  Obstacles.cpp
  Products.cpp
  Twins.cpp)
