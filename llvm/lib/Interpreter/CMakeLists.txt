# Its user supplies LLVM's Support library, statically or within libLLVM.
add_library(PTXFoldInterpreter STATIC
  Constants.cpp
  ControlInstructions.cpp
  ConversionInstructions.cpp
  Decoder.cpp
  Driver.cpp
  FloatInstructions.cpp
  GPU.cpp
  IntegerInstructions.cpp
  Interpreter.cpp
  Machine.cpp
  MatrixInstructions.cpp
  Memory.cpp
  MemoryInstructions.cpp
  ParseFunctions.cpp
  ParseVariables.cpp
  Parser.cpp
  Recording.cpp
  Timer.cpp
  WarpInstructions.cpp)
target_link_libraries(PTXFoldInterpreter PUBLIC PTXFoldToolkit PRIVATE ${CMAKE_DL_LIBS})
target_compile_options(PTXFoldInterpreter PRIVATE -ffp-contract=off)
ptxfold_precompiled(Support PTXFoldInterpreter)
