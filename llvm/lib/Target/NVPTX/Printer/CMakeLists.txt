ptxfold_component(Printer
  Calls.cpp
  Declarations.cpp
  Functions.cpp
  Module.cpp
  DEPENDS PTXFoldTables)
set_property(SOURCE Module.cpp PROPERTY COMPILE_DEFINITIONS
  PTXFOLD_VERSION="${PROJECT_VERSION}")
