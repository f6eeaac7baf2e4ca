# Its user supplies LLVM's Support library, statically or within libLLVM.
add_library(PTXFoldInterpreter STATIC
  ControlInstructions.cpp
  ConversionInstructions.cpp
  Decoder.cpp
  Driver.cpp
  FloatInstructions.cpp
  GPU.cpp
  IntegerInstructions.cpp
  Interpreter.cpp
  Lexer.cpp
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
target_include_directories(PTXFoldInterpreter INTERFACE .)
target_include_directories(PTXFoldInterpreter SYSTEM PUBLIC ${LLVM_INCLUDE_DIRS})
target_link_libraries(PTXFoldInterpreter PRIVATE ${CMAKE_DL_LIBS})
target_compile_options(PTXFoldInterpreter
  PUBLIC -fno-exceptions PRIVATE -ffp-contract=off)
ptxfold_precompiled(Support PTXFoldInterpreter)
