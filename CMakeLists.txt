cmake_minimum_required(VERSION 3.20)

set(PTXFOLD_LLVM_MAJOR 22)
# Where utils/setup and pip's builds install tools.
if(DEFINED ENV{XDG_CACHE_HOME})
  set(PTXFOLD_TOOLS "$ENV{XDG_CACHE_HOME}/ptxfold")
else()
  set(PTXFOLD_TOOLS "$ENV{HOME}/.cache/ptxfold")
endif()

list(APPEND CMAKE_MODULE_PATH "${CMAKE_CURRENT_SOURCE_DIR}/cmake")
if(SKBUILD)
  include(WheelToolchain)
endif()

project(PTXFold VERSION 0.1.0 LANGUAGES C CXX)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
option(PTXFOLD_ASSERTIONS "Keep PTXFold's own assertions on" ON)
option(PTXFOLD_TESTS "Build the tests, the generator and the benchmark" ON)
option(PTXFOLD_WERROR "Treat compiler warnings as errors" OFF)

find_package(Threads REQUIRED)
include(LocateLLVM)
include(LocateCUDA)
include(BuildRules)

add_subdirectory(cmake/Precompiled)
add_subdirectory(llvm)
add_subdirectory(python)
add_subdirectory(clang)
add_subdirectory(utils)
if(PTXFOLD_TESTS)
  add_subdirectory(test)
endif()

include(InstallRules)
