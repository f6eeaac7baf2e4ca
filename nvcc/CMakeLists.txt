# ptxfold-time shows nvcc's names too.
add_library(PTXFoldNames OBJECT Names.cpp)
target_include_directories(PTXFoldNames INTERFACE .)
target_include_directories(PTXFoldNames SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
target_compile_options(PTXFoldNames PRIVATE -fno-exceptions)

add_executable(ptxfold-nvcc
  Assembler.cpp
  Bind.cpp
  Closures.cpp
  Commands.cpp
  DeviceSteps.cpp
  Driver.cpp
  Editing.cpp
  Interface.cpp
  Job.cpp
  Main.cpp
  Measure.cpp
  Plan.cpp
  Prepare.cpp
  Report.cpp
  System.cpp
  TemplateKeywords.cpp
  Tolerance.cpp)
target_link_libraries(ptxfold-nvcc PRIVATE PTXFoldNames PTXFoldLauncher PTXFoldLLVM)
set_property(SOURCE Driver.cpp PROPERTY COMPILE_DEFINITIONS
  PTXFOLD_CUDA_PATH="$<$<BOOL:${PTXFOLD_CUDA_PATH}>:${PTXFOLD_CUDA_PATH}>")

# A header that has left the source must not stay in the build, and shadow another.
file(REMOVE_RECURSE "${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/ptxfold/nvcc")
foreach(header __clang_cuda_runtime_wrapper.h __ptxfold_nvcc_atomics.h __ptxfold_nvcc_functions.h
    __ptxfold_nvcc_hooks.h __ptxfold_probe.h curand_mtgp32_kernel.h)
  configure_file(include/${header}
    "${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/ptxfold/nvcc/${header}" COPYONLY)
endforeach()
