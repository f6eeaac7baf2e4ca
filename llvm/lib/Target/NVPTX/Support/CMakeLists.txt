ptxfold_component(Support
  Annotations.cpp
  Chip.cpp
  FloatModes.cpp
  Initializer.cpp
  Signature.cpp)
