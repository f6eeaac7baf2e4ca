add_executable(ptxfold-generate
  Accesses.cpp
  AddressGroups.cpp
  AddressObjects.cpp
  AddressProgram.cpp
  BadShapes.cpp
  Checker.cpp
  ExpressionProgram.cpp
  Indices.cpp
  Main.cpp
  Memory.cpp
  Oracle.cpp
  Pack.cpp
  ProgramBuilder.cpp
  Programs.cpp
  Semantics.cpp
  Settings.cpp
  ValueMemory.cpp
  ValueProgram.cpp)
target_compile_definitions(ptxfold-generate PRIVATE
  PTXFOLD_VERSION="${PROJECT_VERSION}")
target_link_libraries(ptxfold-generate PRIVATE
  PTXFoldInterpreter PTXFoldToolSupport PTXFoldLLVM)
add_dependencies(ptxfold-generate PTXFold)
