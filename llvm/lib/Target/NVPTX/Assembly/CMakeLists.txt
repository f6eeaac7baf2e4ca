ptxfold_component(Assembly
  CachePolicies.cpp
  MaskedDefaults.cpp
  SimpleAssembly.cpp
  VideoInstructions.cpp)
