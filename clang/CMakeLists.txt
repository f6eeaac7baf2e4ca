foreach(driver clang clang++)
  ptxfold_launcher(${driver} clang.cpp)
  target_compile_definitions(${driver}-launcher PRIVATE
    PTXFOLD_DRIVER="${driver}"
    PTXFOLD_CUDA_PATH="$<$<BOOL:${PTXFOLD_CUDA_PATH}>:${PTXFOLD_CUDA_PATH}>")
  add_dependencies(${driver}-launcher clang-nvlink-wrapper-launcher)
endforeach()

# Only the clang driver uses these files, so they are kept out of bin.
set(private "${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/ptxfold")
ptxfold_launcher(clang-nvlink-wrapper clang-nvlink-wrapper.cpp)
set_target_properties(clang-nvlink-wrapper-launcher PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY "${private}")
configure_file(cudart.cfg "${private}/cudart.cfg" COPYONLY)
set(header include/__clang_cuda_runtime_wrapper.h)
configure_file(${header} "${private}/${header}" COPYONLY)
