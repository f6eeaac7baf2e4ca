# ptxfold_page_templates(<target> <name>...)
# Makes each <name>.mustache a string literal, in <name>.inc.
function(ptxfold_page_templates target)
  foreach(name ${ARGN})
    file(READ ${name}.mustache page)
    file(CONFIGURE OUTPUT ${name}.inc CONTENT "R\"page(@page@)page\"" @ONLY)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${name}.mustache)
  endforeach()
  target_include_directories(${target} PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
endfunction()

# Its user supplies LLVM's Support library, statically or within libLLVM.
add_library(PTXFoldToolSupport STATIC
  CommandLine.cpp
  Files.cpp
  OutOfMemory.cpp
  Outputs.cpp
  Reporting.cpp
  StagedFile.cpp)
target_compile_definitions(PTXFoldToolSupport PRIVATE
  PTXFOLD_VERSION="${PROJECT_VERSION}")
target_include_directories(PTXFoldToolSupport PUBLIC ..)
target_include_directories(PTXFoldToolSupport SYSTEM PUBLIC ${LLVM_INCLUDE_DIRS})
target_compile_options(PTXFoldToolSupport PUBLIC -fno-exceptions)
ptxfold_page_templates(PTXFoldToolSupport Head)
ptxfold_precompiled(Support PTXFoldToolSupport)
