ptxfold_component(Assembly
  BFloats.cpp
  CachePolicies.cpp
  MaskedDefaults.cpp
  SimpleAssembly.cpp
  VideoInstructions.cpp)
