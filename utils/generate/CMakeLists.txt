# What LLVM IR computes, with poison. The test of the address rules uses it too.
add_library(PTXFoldExecutor STATIC Executor.cpp Memory.cpp Semantics.cpp)
target_include_directories(PTXFoldExecutor INTERFACE .)
target_link_libraries(PTXFoldExecutor PUBLIC PTXFoldLLVM)

add_executable(ptxfold-generate
  Accesses.cpp
  AddressGroups.cpp
  AddressObjects.cpp
  AddressProgram.cpp
  BadShapes.cpp
  Checker.cpp
  CounterProgram.cpp
  ExpressionProgram.cpp
  Indices.cpp
  InlineAssembly.cpp
  LoopProgram.cpp
  Main.cpp
  Mutants.cpp
  Mutations.cpp
  Oracle.cpp
  Pack.cpp
  PassCounts.cpp
  ProgramBuilder.cpp
  Programs.cpp
  SASSExpressions.cpp
  SASSKernel.cpp
  Settings.cpp
  Subjects.cpp
  TeamProgram.cpp
  TwinChecker.cpp
  TwinProgram.cpp
  ValueMemory.cpp
  ValueProgram.cpp
  VeiledBugs.cpp)
target_include_directories(ptxfold-generate PRIVATE
  "${PROJECT_SOURCE_DIR}/llvm/lib/Target/NVPTX")
target_compile_definitions(ptxfold-generate PRIVATE
  PTXFOLD_VERSION="${PROJECT_VERSION}")
target_link_libraries(ptxfold-generate PRIVATE
  PTXFoldExecutor PTXFoldInterpreter PTXFoldToolSupport)
add_dependencies(ptxfold-generate PTXFold)
ptxfold_precompiled(Compiler PTXFoldExecutor ptxfold-generate)
