# Parsing LLVM's headers is most of the time that a source file takes.
foreach(name Support Compiler)
  file(CONFIGURE OUTPUT ${name}.cpp CONTENT "")
  add_library(PTXFoldPrecompiled${name} OBJECT "${CMAKE_CURRENT_BINARY_DIR}/${name}.cpp")
  target_link_libraries(PTXFoldPrecompiled${name} PRIVATE PTXFoldLLVM)
  target_precompile_headers(PTXFoldPrecompiled${name} PRIVATE ${name}.h)
endforeach()

# ptxfold_precompiled(<Support|Compiler> <target>...)
function(ptxfold_precompiled name)
  foreach(target ${ARGN})
    target_precompile_headers(${target} REUSE_FROM PTXFoldPrecompiled${name})
    # An executable's default, -fPIE, would not match the header's -fPIC.
    set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE OFF)
    target_compile_options(${target} PRIVATE ${CMAKE_CXX_COMPILE_OPTIONS_PIC})
  endforeach()
endfunction()
