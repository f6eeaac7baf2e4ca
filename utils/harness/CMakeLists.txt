# A program is this library, which has main(), and the references of its kernels.
add_library(PTXFoldHarness STATIC Main.cpp Trial.cpp)
target_include_directories(PTXFoldHarness INTERFACE .)

# It is linked like ptxfold-run, so that it too can be copied to a GPU machine.
get_target_property(libraries ptxfold-run LINK_LIBRARIES)
get_target_property(options ptxfold-run LINK_OPTIONS)
target_link_libraries(PTXFoldHarness PUBLIC ${libraries})
target_link_options(PTXFoldHarness INTERFACE ${options})

# The execution tests build their programs with this response file.
list(TRANSFORM LLVM_INCLUDE_DIRS REPLACE "(.+)" "-isystem \"\\1\""
  OUTPUT_VARIABLE includes)
list(JOIN includes " " includes)
file(GENERATE OUTPUT flags.rsp CONTENT "\
-std=c++17 -fno-exceptions ${includes}
-I\"${CMAKE_CURRENT_SOURCE_DIR}\" -I\"${PROJECT_SOURCE_DIR}/llvm/lib\"
\"$<TARGET_FILE:PTXFoldHarness>\"
\"$<TARGET_FILE:PTXFoldInterpreter>\" \"$<TARGET_FILE:PTXFoldToolkit>\"
\"$<TARGET_FILE:PTXFoldToolSupport>\"
\"$<TARGET_FILE:LLVMSupport>\" \"$<TARGET_FILE:LLVMDemangle>\" -l${CMAKE_DL_LIBS}
-pthread -static-libstdc++ -static-libgcc -Wl,--gc-sections,--strip-all
")
ptxfold_precompiled(Support PTXFoldHarness)
