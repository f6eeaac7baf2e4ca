# libcuda.so.1 for the tests of ptxfold-time. It is their runtime too.
add_library(StandInCUDA SHARED Driver.cpp Modules.cpp Runtime.cpp Streams.cpp)
target_include_directories(StandInCUDA SYSTEM PRIVATE "${PTXFOLD_CUDA_PATH}/include")
get_target_property(libraries ptxfold-run LINK_LIBRARIES)
target_link_libraries(StandInCUDA PRIVATE ${libraries})
target_link_options(StandInCUDA PRIVATE LINKER:--exclude-libs=ALL,--no-undefined)
set_target_properties(StandInCUDA PROPERTIES OUTPUT_NAME cuda SOVERSION 1
  LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/test/stand-in")
add_custom_command(TARGET StandInCUDA POST_BUILD VERBATIM
  COMMAND "${CMAKE_COMMAND}" -E create_symlink libcuda.so.1
    "$<TARGET_FILE_DIR:StandInCUDA>/libcudart.so")
ptxfold_precompiled(Support StandInCUDA)
