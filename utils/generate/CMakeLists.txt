add_executable(ptxfold-generate
  Accesses.cpp
  AddressGroups.cpp
  AddressObjects.cpp
  AddressProgram.cpp
  Checker.cpp
  Indices.cpp
  Main.cpp
  Memory.cpp
  Oracle.cpp
  ProgramBuilder.cpp
  Programs.cpp
  Semantics.cpp
  Settings.cpp
  ValueProgram.cpp)
target_compile_definitions(ptxfold-generate PRIVATE
  PTXFOLD_VERSION="${PROJECT_VERSION}")
target_link_libraries(ptxfold-generate PRIVATE PTXFoldInterpreter PTXFoldLLVM)
add_dependencies(ptxfold-generate PTXFold)
