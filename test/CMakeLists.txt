configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)

find_program(PTXFOLD_LIT lit HINTS "${LLVM_TOOLS_BINARY_DIR}")
add_custom_target(check
  COMMAND "${CMAKE_COMMAND}" --build "${PROJECT_BINARY_DIR}"
  COMMAND "${PTXFOLD_LIT}" -sv --show-unsupported "${CMAKE_CURRENT_BINARY_DIR}"
  USES_TERMINAL VERBATIM)

add_executable(compare-addresses Addressing/Inputs/CompareAddresses.cpp)
target_link_libraries(compare-addresses PRIVATE PTXFoldExecutor)

add_executable(sweep Diagnostics/Inputs/Sweep.cpp
  Diagnostics/Inputs/SweepCases.cpp)
target_include_directories(sweep PRIVATE "${PROJECT_SOURCE_DIR}/llvm/include")
target_link_libraries(sweep PRIVATE PTXFold PTXFoldLLVM)
