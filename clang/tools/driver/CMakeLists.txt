foreach(driver clang clang++)
  ptxfold_launcher(${driver} clang.cpp)
  target_compile_definitions(${driver}-launcher PRIVATE PTXFOLD_DRIVER="${driver}")
  add_dependencies(${driver}-launcher clang-nvlink-wrapper-launcher FamilyTargets)
endforeach()

ptxfold_launcher(clang-nvlink-wrapper clang-nvlink-wrapper.cpp)
set_target_properties(clang-nvlink-wrapper-launcher PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY "${private}")
foreach(file cudart.cfg SeparableCompilation.cmake cmake-fatbinary.in)
  configure_file(${file} "${private}/${file}" COPYONLY)
endforeach()

add_library(FamilyTargets MODULE FamilyTargets.cpp)
target_link_libraries(FamilyTargets PRIVATE PTXFoldLLVM)
set_target_properties(FamilyTargets PROPERTIES
  PREFIX "" LIBRARY_OUTPUT_DIRECTORY "${private}")
foreach(tool ptxas fatbinary)
  configure_file(family-tool "${private}/family/${tool}" COPYONLY)
endforeach()
