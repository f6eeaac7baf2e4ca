# Each folder uses only those before it, which test/Passes/layers.test checks.
add_executable(ptxfold-nvcc
  # What nvcc asks for, and the commands that do it.
  Jobs/Choosing.cpp
  Jobs/Commands.cpp
  Jobs/Job.cpp
  Jobs/Plan.cpp

  # Reading the preprocessed source, and nvcc's C.
  Source/DeviceC.cpp
  Source/Tokens.cpp

  # Which `long long` in that C stands for `__int128`.
  Widths/WideIntegers.cpp
  Widths/WidthEquations.cpp
  Widths/WidthMarks.cpp
  Widths/WidthOrigins.cpp

  # What else the C lacks, and its translation for clang.
  Translation/Alignments.cpp
  Translation/Ambiguities.cpp
  Translation/FrontEnd.cpp
  Translation/HiddenNames.cpp
  Translation/Layouts.cpp
  Translation/Restrict.cpp
  Translation/Translate.cpp

  # Edits of clang's IR, before and after optimization.
  Bitcode/Bind.cpp
  Bitcode/BuiltinVariables.cpp
  Bitcode/DebugNames.cpp
  Bitcode/Editing.cpp
  Bitcode/Images.cpp
  Bitcode/Prepare.cpp
  Bitcode/ScopedAtomics.cpp
  Bitcode/Tolerance.cpp
  Bitcode/ToolkitAssembly.cpp

  # Checking and assembling the PTX, and adding nvcc's kernels.
  PTX/Assembler.cpp
  PTX/Compatibility.cpp
  PTX/Graft.cpp
  PTX/Measure.cpp
  PTX/Twins.cpp

  # Running nvcc, and taking the place of its steps.
  Driver/DeviceSteps.cpp
  Driver/Driver.cpp
  Driver/Replacement.cpp
  Driver/Report.cpp

  Main.cpp)
target_include_directories(ptxfold-nvcc PRIVATE .)
target_link_libraries(ptxfold-nvcc PRIVATE PTXFoldLauncher PTXFoldLLVM)
ptxfold_precompiled(Compiler ptxfold-nvcc)
