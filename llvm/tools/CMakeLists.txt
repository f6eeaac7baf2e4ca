# ptxfold_launcher(<tool>)
function(ptxfold_launcher tool)
  add_executable(${tool}-launcher "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/Launcher.cpp")
  set_target_properties(${tool}-launcher PROPERTIES OUTPUT_NAME ${tool})
  target_compile_definitions(${tool}-launcher PRIVATE
    PTXFOLD_TOOL="${tool}" PTXFOLD_LLVM_BIN="${LLVM_TOOLS_BINARY_DIR}")
  add_dependencies(${tool}-launcher PTXFold)
endfunction()

ptxfold_launcher(llc)
ptxfold_launcher(opt)
