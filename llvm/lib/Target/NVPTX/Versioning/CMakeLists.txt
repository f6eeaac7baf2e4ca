ptxfold_component(Versioning
  FastLoop.cpp
  Footprint.cpp
  Guards.cpp
  VersionLoops.cpp)
