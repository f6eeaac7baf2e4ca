# Each library uses only those before it, which test/Passes/layers.test checks.
add_subdirectory(lib/Target/NVPTX)
add_subdirectory(lib/ToolSupport)
add_subdirectory(lib/Toolkit)
add_subdirectory(lib/Launcher)
add_subdirectory(lib/Interpreter)
add_subdirectory(lib/Watch)

# ptxfold_portable_tool(<target>)
# The tool needs only the C library at run time, so it can be copied to a GPU machine.
function(ptxfold_portable_tool tool)
  target_compile_definitions(${tool} PRIVATE PTXFOLD_VERSION="${PROJECT_VERSION}")
  # The archives themselves: their targets would bring in Z3, zlib and zstd.
  # Before glibc 2.34, the thread functions that they call are a separate library.
  target_link_libraries(${tool} PRIVATE PTXFoldInterpreter PTXFoldToolkit PTXFoldToolSupport
    $<TARGET_FILE:LLVMSupport> $<TARGET_FILE:LLVMDemangle> Threads::Threads)
  target_link_options(${tool} PRIVATE
    -static-libstdc++ -static-libgcc LINKER:--as-needed,--gc-sections)
  ptxfold_precompiled(Support ${tool})
endfunction()

add_subdirectory(tools/llc)
add_subdirectory(tools/opt)
add_subdirectory(tools/ptxfold-run)
add_subdirectory(tools/ptxfold-replay)
add_subdirectory(tools/ptxfold-compare)
add_subdirectory(tools/ptxfold-time)
add_subdirectory(tools/ptxfold-check)

# The manual calls the launchers by their installed names.
file(MAKE_DIRECTORY "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")
foreach(tool clang clang++ llc opt)
  file(CREATE_LINK ${tool} "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/ptxfold-${tool}" SYMBOLIC)
endforeach()
