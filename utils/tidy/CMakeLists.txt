# utils/lint builds this. clang's symbols come from the clang-tidy that loads it.
add_library(TidyOwnCode MODULE EXCLUDE_FROM_ALL OwnCode.cpp)
target_include_directories(TidyOwnCode SYSTEM PRIVATE "${PTXFOLD_CLANG_INCLUDE}")
target_link_libraries(TidyOwnCode PRIVATE PTXFoldLLVM)
# clang's classes must have the layout that they have in clang.
target_compile_options(TidyOwnCode PRIVATE -fno-rtti
  $<$<NOT:$<BOOL:${LLVM_ENABLE_ASSERTIONS}>>:-DNDEBUG>)
set_target_properties(TidyOwnCode PROPERTIES PREFIX "" CXX_VISIBILITY_PRESET default)
