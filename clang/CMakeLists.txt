add_library(PTXFoldToolkit OBJECT Toolkit.cpp)
target_link_libraries(PTXFoldToolkit PUBLIC PTXFoldLauncher)
target_compile_definitions(PTXFoldToolkit PRIVATE
  PTXFOLD_CUDA_PATH="$<$<BOOL:${PTXFOLD_CUDA_PATH}>:${PTXFOLD_CUDA_PATH}>")

foreach(driver clang clang++)
  ptxfold_launcher(${driver} clang.cpp)
  target_link_libraries(${driver}-launcher PRIVATE PTXFoldToolkit)
  target_compile_definitions(${driver}-launcher PRIVATE PTXFOLD_DRIVER="${driver}")
  add_dependencies(${driver}-launcher clang-nvlink-wrapper-launcher FamilyTargets)
endforeach()

# Only the clang driver uses these files, so they are kept out of bin.
set(private "${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/ptxfold")
ptxfold_launcher(clang-nvlink-wrapper clang-nvlink-wrapper.cpp)
set_target_properties(clang-nvlink-wrapper-launcher PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY "${private}")
foreach(file cudart.cfg SeparableCompilation.cmake cmake-fatbinary.in
    include/__clang_cuda_cmath.h include/__clang_cuda_device_functions.h
    include/__clang_cuda_intrinsics.h include/__clang_cuda_math.h
    include/__clang_cuda_runtime_wrapper.h)
  configure_file(${file} "${private}/${file}" COPYONLY)
endforeach()

add_library(FamilyTargets MODULE FamilyTargets.cpp)
target_link_libraries(FamilyTargets PRIVATE PTXFoldLLVM)
set_target_properties(FamilyTargets PROPERTIES
  PREFIX "" LIBRARY_OUTPUT_DIRECTORY "${private}")
foreach(tool ptxas fatbinary)
  configure_file(family-tool "${private}/family/${tool}" COPYONLY)
endforeach()
