ptxfold_component(Support
  Annotations.cpp
  FloatModes.cpp
  Initializer.cpp
  NarrowSpaces.cpp
  Signature.cpp
  SubtargetDesc.cpp)
