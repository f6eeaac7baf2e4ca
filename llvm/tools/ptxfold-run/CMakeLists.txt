add_executable(ptxfold-run Main.cpp)
ptxfold_portable_tool(ptxfold-run)

# Built only on request, from its own instrumented copy of the interpreter.
if(CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
  get_target_property(sources PTXFoldInterpreter SOURCES)
  get_target_property(folder PTXFoldInterpreter SOURCE_DIR)
  list(TRANSFORM sources PREPEND "${folder}/")
  add_executable(ptxfold-run-fuzzer EXCLUDE_FROM_ALL Fuzzer.cpp ${sources}
    "${folder}/../Toolkit/Lexer.cpp")
  target_include_directories(ptxfold-run-fuzzer PRIVATE "${folder}/..")
  set(sanitizers -fsanitize=fuzzer,address,undefined -fno-sanitize=vptr
    -fno-sanitize-recover=all)
  target_compile_options(ptxfold-run-fuzzer PRIVATE -O1 -g1 ${sanitizers})
  target_link_options(ptxfold-run-fuzzer PRIVATE ${sanitizers})
  target_link_libraries(ptxfold-run-fuzzer PRIVATE PTXFoldLLVM)
  set_target_properties(ptxfold-run-fuzzer PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
endif()
