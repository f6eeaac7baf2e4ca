# ptxfold-time shows nvcc's names too.
add_library(PTXFoldNames OBJECT Names.cpp)
target_include_directories(PTXFoldNames INTERFACE .)
target_include_directories(PTXFoldNames SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
target_compile_options(PTXFoldNames PRIVATE -fno-exceptions)

add_executable(ptxfold-nvcc
  Alignments.cpp
  Ambiguities.cpp
  Assembler.cpp
  Bind.cpp
  BuiltinVariables.cpp
  Commands.cpp
  DebugNames.cpp
  DeviceC.cpp
  DeviceSteps.cpp
  Driver.cpp
  Editing.cpp
  FrontEnd.cpp
  Graft.cpp
  HiddenNames.cpp
  Images.cpp
  Interface.cpp
  Job.cpp
  Layouts.cpp
  Main.cpp
  Measure.cpp
  Plan.cpp
  Prepare.cpp
  Replacement.cpp
  Report.cpp
  Restrict.cpp
  ScopedAtomics.cpp
  System.cpp
  Tokens.cpp
  Tolerance.cpp
  ToolkitAssembly.cpp
  Translate.cpp
  WideIntegers.cpp
  WidthEquations.cpp
  WidthMarks.cpp
  WidthOrigins.cpp)
target_link_libraries(ptxfold-nvcc PRIVATE PTXFoldNames PTXFoldLauncher PTXFoldLLVM)
ptxfold_precompiled(Compiler ptxfold-nvcc)
