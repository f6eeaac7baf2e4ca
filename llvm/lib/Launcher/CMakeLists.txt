set(script "${PROJECT_SOURCE_DIR}/cmake/Fingerprint.cmake")
add_custom_command(OUTPUT Fingerprint.cpp
  COMMAND "${CMAKE_COMMAND}" -DINPUT=$<TARGET_FILE:PTXFold>
    -DTEMPLATE=${CMAKE_CURRENT_SOURCE_DIR}/Fingerprint.cpp.in
    -DOUTPUT=Fingerprint.cpp -P "${script}"
  DEPENDS PTXFold Fingerprint.cpp.in "${script}"
  VERBATIM)

set(PTXFOLD_LLVM_BIN "" CACHE STRING
  "The stock tools' folder, if not LLVM's own; it may be relative to the prefix")
if(NOT PTXFOLD_LLVM_BIN)
  set(PTXFOLD_LLVM_BIN "${LLVM_TOOLS_BINARY_DIR}")
endif()

add_library(PTXFoldLauncher STATIC Launcher.cpp Fingerprint.cpp)
target_link_libraries(PTXFoldLauncher PUBLIC PTXFoldToolkit)
target_compile_definitions(PTXFoldLauncher PRIVATE
  PTXFOLD_VERSION="${PROJECT_VERSION}"
  PTXFOLD_LLVM_BIN="${PTXFOLD_LLVM_BIN}"
  PTXFOLD_LLVM_RELEASE="${LLVM_VERSION_MAJOR}.${LLVM_VERSION_MINOR}"
  PTXFOLD_LLVM_SONAME="$<TARGET_SONAME_FILE_NAME:LLVM>")

# ptxfold_launcher(<tool> <source>)
function(ptxfold_launcher tool source)
  add_executable(${tool}-launcher ${source})
  set_target_properties(${tool}-launcher PROPERTIES OUTPUT_NAME ${tool})
  target_link_libraries(${tool}-launcher PRIVATE PTXFoldLauncher)
  # A launcher may use what is inline in LLVM's headers, but links none of it.
  target_compile_definitions(${tool}-launcher PRIVATE
    LLVM_DISABLE_ABI_BREAKING_CHECKS_ENFORCING=1)
  # Loading libstdc++ would take longer than all the rest of a launcher's work.
  target_link_options(${tool}-launcher PRIVATE
    -static-libstdc++ -static-libgcc LINKER:--as-needed,--gc-sections)
endfunction()
