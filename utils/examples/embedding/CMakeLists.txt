cmake_minimum_required(VERSION 3.20)
project(EmitPTX LANGUAGES C CXX)

find_package(LLVM 22.1 REQUIRED CONFIG)
find_package(PTXFold REQUIRED)

add_executable(emit-ptx EmitPTX.c)
target_include_directories(emit-ptx SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
target_link_libraries(emit-ptx PRIVATE PTXFold::PTXFold LLVM)
