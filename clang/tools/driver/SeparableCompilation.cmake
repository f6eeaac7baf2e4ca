# Makes CUDA_SEPARABLE_COMPILATION work with ptxfold-clang++. Name this file in
# CMAKE_PROJECT_INCLUDE, or include it after the CUDA language is enabled.

if(NOT CMAKE_CUDA_COMPILER_ID STREQUAL "Clang" OR
   CMAKE_CUDA_FATBINARY MATCHES "cmake-fatbinary")
  return()
endif()

# CMake runs nvlink itself, which finds no kernels in the new driver's objects.
string(APPEND CMAKE_CUDA_FLAGS " --no-offload-new-driver")

# conda-forge keeps only nvcc in the directory where CMake expects all tools.
get_filename_component(_ptxfold_tools
  "${CMAKE_CUDA_COMPILER_TOOLKIT_ROOT}/bin/nvcc" REALPATH)
get_filename_component(_ptxfold_tools "${_ptxfold_tools}" DIRECTORY)
set(CMAKE_CUDA_DEVICE_LINKER "${_ptxfold_tools}/nvlink")
string(REPLACE "${CMAKE_CUDA_COMPILER_TOOLKIT_ROOT}/bin/" "${_ptxfold_tools}/"
  CMAKE_CUDA_DEVICE_LINK_COMPILE "${CMAKE_CUDA_DEVICE_LINK_COMPILE}")

# CMake takes the path of one program, so the real one is named in a script.
set(CMAKE_CUDA_FATBINARY "${CMAKE_BINARY_DIR}/CMakeFiles/cmake-fatbinary")
configure_file("${CMAKE_CURRENT_LIST_DIR}/cmake-fatbinary.in"
  "${CMAKE_CUDA_FATBINARY}" @ONLY FILE_PERMISSIONS OWNER_READ OWNER_WRITE
  OWNER_EXECUTE)
unset(_ptxfold_tools)
