# Its user supplies LLVM's Support library, statically or within libLLVM.
add_library(PTXFoldToolSupport STATIC OutOfMemory.cpp StagedFile.cpp)
target_include_directories(PTXFoldToolSupport INTERFACE .)
target_include_directories(PTXFoldToolSupport SYSTEM PUBLIC ${LLVM_INCLUDE_DIRS})
target_compile_options(PTXFoldToolSupport PRIVATE -fno-exceptions)
