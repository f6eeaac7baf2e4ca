# Finds LLVM 22. The library is loaded into that release's own tools, so no
# other release will do.

if(NOT LLVM_DIR)
  find_program(PTXFOLD_LLVM_CONFIG
    NAMES llvm-config-${PTXFOLD_LLVM_MAJOR} llvm-config)
  if(NOT PTXFOLD_LLVM_CONFIG)
    message(FATAL_ERROR
      "PTXFold needs LLVM ${PTXFOLD_LLVM_MAJOR} and found no llvm-config. "
      "Run utils/setup, or pass -DLLVM_DIR=<prefix>/lib/cmake/llvm.")
  endif()
  execute_process(COMMAND "${PTXFOLD_LLVM_CONFIG}" --cmakedir
    OUTPUT_VARIABLE LLVM_DIR OUTPUT_STRIP_TRAILING_WHITESPACE)
endif()

# LLVMConfig.cmake of another release may fail in ways that hide the cause.
include("${LLVM_DIR}/LLVMConfigVersion.cmake" OPTIONAL)
if(NOT PACKAGE_VERSION MATCHES "^${PTXFOLD_LLVM_MAJOR}\\.")
  unset(PTXFOLD_LLVM_CONFIG CACHE)
  message(FATAL_ERROR
    "PTXFold needs LLVM ${PTXFOLD_LLVM_MAJOR}, but ${LLVM_DIR} holds LLVM "
    "'${PACKAGE_VERSION}'. Run utils/setup, or pass "
    "-DLLVM_DIR=<prefix>/lib/cmake/llvm.")
endif()
find_package(LLVM REQUIRED CONFIG PATHS "${LLVM_DIR}" NO_DEFAULT_PATH)
