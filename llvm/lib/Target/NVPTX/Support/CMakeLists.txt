ptxfold_component(Support
  Annotations.cpp
  Chip.cpp
  FloatModes.cpp
  FunctionSteps.cpp
  Initializer.cpp
  NarrowSpaces.cpp
  Signature.cpp)
