# pip builds only the Python package, which has no use for clang.
find_path(PTXFOLD_CLANG_INCLUDE clang/Frontend/FrontendPluginRegistry.h
  HINTS ${LLVM_INCLUDE_DIRS} "${LLVM_INSTALL_PREFIX}/include" NO_DEFAULT_PATH)
if(PTXFOLD_CLANG_INCLUDE)
  # clang's symbols come from the process that loads the plugin.
  add_library(FrontEnd MODULE FrontEnd.cpp TwinLaunches.cpp)
  target_include_directories(FrontEnd SYSTEM PRIVATE "${PTXFOLD_CLANG_INCLUDE}")
  target_link_libraries(FrontEnd PRIVATE PTXFoldToolkit PTXFoldLLVM ${CMAKE_DL_LIBS})
  # clang's classes must have the layout that they have in clang.
  target_compile_options(FrontEnd PRIVATE -fno-rtti
    $<$<NOT:$<BOOL:${LLVM_ENABLE_ASSERTIONS}>>:-DNDEBUG>)
  set_target_properties(FrontEnd PROPERTIES
    PREFIX "" LIBRARY_OUTPUT_DIRECTORY "${private}" CXX_VISIBILITY_PRESET default
    INSTALL_RPATH "${LLVM_LIBRARY_DIR}" BUILD_WITH_INSTALL_RPATH ON)
  add_dependencies(PTXFold FrontEnd)
  install(TARGETS FrontEnd LIBRARY DESTINATION lib/ptxfold)
elseif(NOT SKBUILD)
  message(FATAL_ERROR "PTXFold needs clang's headers. Run utils/setup, or install "
    "libclang-${PTXFOLD_LLVM_MAJOR}-dev (Debian) or clangdev (conda-forge).")
endif()
