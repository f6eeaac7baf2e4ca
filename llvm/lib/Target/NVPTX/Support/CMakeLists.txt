ptxfold_component(Support
  Annotations.cpp
  FloatModes.cpp
  Initializer.cpp
  MachineModel.cpp
  NarrowSpaces.cpp
  Signature.cpp
  SubtargetDesc.cpp)
