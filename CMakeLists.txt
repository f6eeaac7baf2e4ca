cmake_minimum_required(VERSION 3.20)
project(PTXFold VERSION 0.1.0 LANGUAGES C CXX)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
option(PTXFOLD_ASSERTIONS "Keep PTXFold's own assertions on" ON)
option(PTXFOLD_WERROR "Treat compiler warnings as errors" OFF)

list(APPEND CMAKE_MODULE_PATH "${PROJECT_SOURCE_DIR}/cmake")
find_package(Threads REQUIRED)
include(LocateLLVM)
include(LocateCUDA)
include(BuildRules)

add_subdirectory(llvm/lib/Target/NVPTX)
add_subdirectory(llvm/tools)
add_subdirectory(clang)
add_subdirectory(nvcc)
add_subdirectory(utils)
add_subdirectory(test)

include(InstallRules)
