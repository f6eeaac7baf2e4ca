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

# The archives themselves: their targets would bring in Z3, zlib and zstd.
# Before glibc 2.34, the thread functions that they call are a separate library.
set(support $<TARGET_FILE:LLVMSupport> $<TARGET_FILE:LLVMDemangle> Threads::Threads)

# These need only the C library at run time, so they can be copied to a GPU machine.
add_executable(ptxfold-run Main.cpp)
add_executable(ptxfold-replay Replay.cpp)
foreach(tool ptxfold-run ptxfold-replay)
  target_compile_definitions(${tool} PRIVATE PTXFOLD_VERSION="${PROJECT_VERSION}")
  target_link_libraries(${tool} PRIVATE
    PTXFoldInterpreter PTXFoldToolSupport ${support})
  target_link_options(${tool} PRIVATE
    -static-libstdc++ -static-libgcc LINKER:--as-needed,--gc-sections)
endforeach()

# Built only on request, from its own instrumented copy of the interpreter.
if(CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
  get_target_property(sources PTXFoldInterpreter SOURCES)
  add_executable(ptxfold-run-fuzzer EXCLUDE_FROM_ALL Fuzzer.cpp ${sources})
  set(sanitizers -fsanitize=fuzzer,address,undefined -fno-sanitize=vptr
    -fno-sanitize-recover=all)
  target_compile_options(ptxfold-run-fuzzer PRIVATE -O1 -g1 ${sanitizers})
  target_link_options(ptxfold-run-fuzzer PRIVATE ${sanitizers})
  target_link_libraries(ptxfold-run-fuzzer PRIVATE PTXFoldLLVM)
  set_target_properties(ptxfold-run-fuzzer PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
endif()
