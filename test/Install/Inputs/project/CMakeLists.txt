cmake_minimum_required(VERSION 3.20)
project(App LANGUAGES CUDA)

add_executable(app app.cu)
# Keeps the PTX, whose comments the program itself does not hold.
target_compile_options(app PRIVATE -save-temps)
if(USE_PACKAGE)
  find_package(PTXFold 0.1 REQUIRED)
  ptxfold_enable(app)
endif()
