# How the commands find NVIDIA's tools, run programs and read what those write.
# Its user supplies LLVM's Support library, statically or within libLLVM.
add_library(PTXFoldToolkit STATIC
  Children.cpp
  Choices.cpp
  Commands.cpp
  CUDA.cpp
  Fatbin.cpp
  Interface.cpp
  Lexer.cpp
  Listing.cpp
  Names.cpp
  Process.cpp
  Resources.cpp)
target_link_libraries(PTXFoldToolkit PUBLIC PTXFoldToolSupport)
ptxfold_precompiled(Support PTXFoldToolkit)
set_property(SOURCE CUDA.cpp PROPERTY COMPILE_DEFINITIONS
  PTXFOLD_CUDA_PATH="$<$<BOOL:${PTXFOLD_CUDA_PATH}>:${PTXFOLD_CUDA_PATH}>")

# The launchers use these two files, and link nothing of LLVM.
set_source_files_properties(CUDA.cpp Process.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON)
