find_program(PTXFOLD_MLIR_OPT mlir-opt HINTS "${LLVM_TOOLS_BINARY_DIR}" NO_DEFAULT_PATH)
find_file(PTXFOLD_LIBCLC nvptx64--nvidiacl.bc PATHS /usr/lib/clc NO_DEFAULT_PATH)
find_path(PTXFOLD_RUST_PATH lib/rustlib/nvptx64-nvidia-cuda
  HINTS "${PTXFOLD_TOOLS}/rust" NO_DEFAULT_PATH
  DOC "A Rust toolchain that has the core library for NVPTX")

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
target_link_libraries(sweep PRIVATE PTXFold PTXFoldLLVM)
ptxfold_precompiled(Compiler compare-addresses sweep)

if(PTXFOLD_CUDA_PATH)
  add_subdirectory(Time/Inputs/StandIn)
endif()
