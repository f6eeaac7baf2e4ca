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
  Names.cpp
  Plan.cpp
  Prepare.cpp
  Report.cpp
  System.cpp)
target_link_libraries(ptxfold-nvcc PRIVATE PTXFoldLauncher PTXFoldLLVM)
set_property(SOURCE Driver.cpp PROPERTY COMPILE_DEFINITIONS
  PTXFOLD_CUDA_PATH="$<$<BOOL:${PTXFOLD_CUDA_PATH}>:${PTXFOLD_CUDA_PATH}>")

foreach(header __clang_cuda_runtime_wrapper.h __ptxfold_nvcc_atomics.h
    __ptxfold_nvcc_functions.h curand_mtgp32_kernel.h)
  configure_file(include/${header}
    "${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/ptxfold/nvcc/${header}" COPYONLY)
endforeach()
